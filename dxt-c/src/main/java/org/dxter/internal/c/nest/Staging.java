package org.dxter.internal.c.nest;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Poly;

/** Takes out a local array that only holds a copy of a row, a column or a block, for locality. */
final class Staging {
  private Staging() {}

  /**
   * With the original in place of each entry of an array, if one statement fills it with copies.
   */
  static Optional<Draft> without(Draft draft, CExpr array) {
    List<Assignment> all = draft.assignments();
    List<Assignment> users = all.stream().filter(each -> each.touches(array)).toList();
    Assignment copy = users.get(0);
    CExpr original = Indices.root(copy.value());
    List<Poly> filled = Indices.subscripts(copy.target());
    int depth = copy.domain().depth() - filled.size();
    if (!Indices.root(copy.target()).equals(array)
        || !(copy.value() instanceof CExpr.Index && copy.value().type() == copy.target().type())
        || depth < 0
        || all.stream().map(each -> Indices.root(each.target())).anyMatch(original::equals)) {
      return Optional.empty();
    }
    List<Axis> own = copy.domain().loops().subList(depth, copy.domain().depth());
    IterationDomain home = copy.domain().without(own::contains);
    List<Assignment> result = new ArrayList<>(all);
    List<Poly> rooms = new ArrayList<>();
    if (!Set.copyOf(filled).equals(own.stream().map(each -> each.counter().poly()).collect(toSet()))
        || own.stream().anyMatch(each -> copy.domain().reads(each.counter()))) {
      return Optional.empty();
    }
    for (Assignment user : Iterables.skip(users, 1)) {
      if (Indices.root(user.target()).equals(array)
          || user.domain().common(copy.domain()) != depth
          || !user.domain().isWithin(home)) {
        return Optional.empty();
      }
      IterationDomain within = user.domain().without(home.loops()::contains);
      Assignment changed = user;
      for (CExpr entry : Iterables.filter(user.loads(), each -> Indices.root(each).equals(array))) {
        Map<Atom, Poly> values = new HashMap<>();
        for (Axis loop : own) {
          Poly at = Indices.subscripts(entry).get(filled.indexOf(loop.counter().poly()));
          values.put(loop.counter(), at);
          rooms.addAll(loop.range().around(within.hull(at)));
          if (!at.isAffine()) {
            return Optional.empty();
          }
        }
        CExpr source = Indices.substitute(copy.value(), values);
        changed = changed.map(each -> each.replace(entry, source));
      }
      result.set(result.indexOf(user), changed);
    }
    result.remove(copy);
    return Optional.of(draft.with(result, rooms))
        .filter(
            each -> users.size() > 1 && rooms.stream().allMatch(room -> room.counters().isEmpty()));
  }
}
