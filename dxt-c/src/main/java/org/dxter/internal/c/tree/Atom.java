package org.dxter.internal.c.tree;

import java.util.List;
import java.util.OptionalLong;

/**
 * An integer that polynomials do not look into: a loop's counter, or an expression that the loops
 * leave alone.
 *
 * @param text C that can stand as an operand
 * @param known its value under the flags that were given, if it is a constant
 */
public record Atom(String text, boolean counter, CType type, OptionalLong known) {
  public static Atom counter(String name) {
    return new Atom(name, true, CType.Integral.LONG, OptionalLong.empty());
  }

  public static Atom parameter(String text, CType type) {
    return new Atom(text, false, type, OptionalLong.empty());
  }

  public Poly poly() {
    return Poly.of(1, List.of(this));
  }
}
