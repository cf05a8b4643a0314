package org.dxter.internal.c.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Variable;

/** What the files of one program share. It fills up as they are read. */
public final class Linkage {
  final Set<Variable> restricted = new HashSet<>();
  final Set<String> addressed = new HashSet<>();
  private final Map<String, Variable> externals = new HashMap<>();
  private int count;

  Variable variable(String name, CType type, Variable.Kind kind) {
    return new Variable(count++, name, type, kind);
  }

  /** Every file gets the same variable, though it may give another length. */
  Variable external(String name, CType type) {
    Variable first =
        externals.computeIfAbsent(name, key -> variable(key, type, Variable.Kind.STATIC));
    return new Variable(first.id(), name, type, first.kind());
  }

  /** Whether a file that was not read could name a variable. */
  public boolean isExternal(Variable variable) {
    return variable.equals(externals.get(variable.name()));
  }

  public boolean isRestricted(Variable parameter) {
    return restricted.contains(parameter);
  }

  /** Whether a function may be named other than in a call that is analysed. */
  public boolean isAddressed(String function) {
    return addressed.contains(function);
  }
}
