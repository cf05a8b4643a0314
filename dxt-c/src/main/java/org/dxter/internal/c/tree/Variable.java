package org.dxter.internal.c.tree;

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
}
