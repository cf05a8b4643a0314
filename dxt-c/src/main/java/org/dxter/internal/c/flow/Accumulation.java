package org.dxter.internal.c.flow;

import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;

/**
 * How a statement folds a value {@code x} into a place {@code s}. Extrema of real numbers differ by
 * their form in what they make of a NaN, and in which of two zeros they keep.
 *
 * @param operator an arithmetic one, or the comparison that the greater or the less value passes
 */
public record Accumulation(Kind kind, Operator operator) {
  /** The form of the statement. */
  public enum Kind {
    /** {@code s += x} and its like. */
    ARITHMETIC,
    /** {@code if (x > s) s = x}, which any extremum of integers counts as. */
    IF,
    /** {@code s = s > x ? s : x}. */
    UNLESS,
    /** {@code s = fmax(s, x)}. */
    CALL
  }

  public boolean isExtremum() {
    return kind != Kind.ARITHMETIC;
  }

  public boolean isMaximum() {
    return operator.isGreater();
  }

  /** Whether the order of the values can change the result, for this type of the place. */
  public boolean isOrdered(CType type) {
    return type.isFloating() && kind != Kind.CALL;
  }

  /** As OpenMP spells it. */
  @Override
  public String toString() {
    return !isExtremum() ? operator.toString() : isMaximum() ? "max" : "min";
  }
}
