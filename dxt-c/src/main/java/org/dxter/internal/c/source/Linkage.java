package org.dxter.internal.c.source;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.nio.file.Path;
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
  final Set<String> library = new HashSet<>();
  private final Map<String, Variable> externals = new HashMap<>();
  private final SetMultimap<Path, String> weak = HashMultimap.create();
  private final Set<String> aliases = new HashSet<>();
  private final Set<String> aliased = new HashSet<>();
  final Map<Variable, Long> elementBytes = new HashMap<>();
  private int count;

  void add(Path file, Attributes attributes) {
    weak.putAll(file, attributes.weak);
    aliases.addAll(attributes.aliases);
    aliased.addAll(attributes.aliased);
    addressed.addAll(attributes.called);
  }

  /** Whether a variable or a function is known to the linker by another name too. */
  public boolean hasAlias(String name) {
    return aliases.contains(name) || aliased.contains(name);
  }

  /**
   * Whether a file's definition of a function may not be the one that a call of that name reaches.
   */
  public boolean isReplaceable(Path file, String function) {
    return weak.containsEntry(file, function) || aliases.contains(function);
  }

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

  public long elementBytes(Variable variable) {
    return elementBytes.getOrDefault(variable, (long) Long.BYTES);
  }

  /** Whether a header of the system declares a function. */
  public boolean isOfLibrary(String function) {
    return library.contains(function);
  }

  public boolean isRestricted(Variable parameter) {
    return restricted.contains(parameter);
  }

  /** Whether a function may be named other than in a call that is analysed. */
  public boolean isAddressed(String function) {
    return addressed.contains(function) || hasAlias(function);
  }
}
