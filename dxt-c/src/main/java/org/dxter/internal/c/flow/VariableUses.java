package org.dxter.internal.c.flow;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Where a function names each variable. Its statements are numbered in the order of the text. */
final class VariableUses {
  private final Map<Variable, NavigableSet<Integer>> places = new HashMap<>();
  private final IdentityHashMap<Stmt, Integer> lastParts = new IdentityHashMap<>();

  VariableUses(Stmt body) {
    List<Stmt> all = body.parts().toList();
    for (int i = all.size() - 1; i >= 0; i--) {
      Stmt each = all.get(i);
      List<Stmt> children = each.children();
      lastParts.put(each, children.isEmpty() ? i : lastPart(children.get(children.size() - 1)));
      for (Variable variable : each.expressions().stream().flatMap(CExpr::variables).toList()) {
        places.computeIfAbsent(variable, key -> new TreeSet<>()).add(i);
      }
    }
  }

  private int lastPart(Stmt statement) {
    return requireNonNull(lastParts.get(statement));
  }

  /** The number of the first statement after this one that names a variable. */
  Optional<Integer> next(Variable variable, Stmt statement) {
    return Optional.ofNullable(places.get(variable)).map(each -> each.higher(lastPart(statement)));
  }
}
