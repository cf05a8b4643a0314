package org.dxter.internal.c.tree;

import org.jspecify.annotations.Nullable;

/**
 * A variable of the program, or one that an analysis makes up.
 *
 * @param id tells apart variables of one name
 */
public record Variable(int id, String name, CType type, Kind kind) {
  /** Where a variable lives. */
  public enum Kind {
    /** At file scope, or static. */
    STATIC,
    PARAMETER,
    LOCAL,
    /** A local variable that has no address. */
    REGISTER,
    /** Counts the iterations of a loop that has been normalized. */
    COUNTER,
    /** Storage that printed code provides, or a name for a sum. */
    SCRATCH
  }

  public static Variable made(String name, CType type, Kind kind) {
    return new Variable(-1, name, type, kind);
  }

  /** Whether an analysis made it up. */
  public boolean isMade() {
    return id < 0;
  }

  /** Analyses look variables up often, and a type can be large. */
  @Override
  public int hashCode() {
    return 31 * id + name.hashCode();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Variable that
        && id == that.id
        && name.equals(that.name)
        && kind == that.kind
        && (id >= 0 || type.equals(that.type));
  }
}
