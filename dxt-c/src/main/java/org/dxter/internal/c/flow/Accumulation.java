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

  /** C for a value that the first to be folded in replaces. */
  public String start(CType type) {
    if (!isExtremum()) {
      return switch (operator) {
        case MULTIPLY -> "1";
        case BIT_AND -> "-1";
        default -> type.isFloating() ? "-0.0" : "0";
      };
    } else if (type instanceof CType.Integral integer) {
      long greatest = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * Math.max(1, integer.bytes()));
      return integer.unsigned() || integer.bytes() == 0
          ? isMaximum() ? "0" : "-1"
          : isMaximum() ? "-%dL - 1".formatted(greatest) : greatest + "L";
    }
    String infinity = (isMaximum() ? "-" : "") + "__builtin_inf()";
    return kind == Kind.CALL ? "DXT_NO_NUMBER(" + infinity + ")" : infinity;
  }

  /** A statement that folds a partial result into a place. */
  public String step(CType type, String place, String partial) {
    if (kind == Kind.CALL) {
      return "%s = __builtin_f%s%s(%1$s, %s)"
          .formatted(place, this, type == CType.Real.FLOAT ? "f" : "", partial);
    }
    return (isExtremum() ? "if (%3$s %2$s %1$s) %1$s = %3$s" : "%s %s= %s")
        .formatted(place, operator, partial);
  }

  /** As OpenMP spells it. */
  @Override
  public String toString() {
    return !isExtremum() ? operator.toString() : isMaximum() ? "max" : "min";
  }
}
