package org.dxter.internal.c.tree;

import java.util.OptionalLong;
import java.util.function.Function;

/** Reads integer expressions as polynomials, on the assumption that they do not overflow. */
public final class Polys {
  private Polys() {}

  /** A function gives the value of each part that is no sum or product. */
  public static Poly of(Term term, Function<Term, Poly> leaf) {
    if (term instanceof Term.Affine affine) {
      return affine.value();
    } else if (!(term.type() instanceof CType.Integral)) {
      return leaf.apply(term);
    } else if (term instanceof Term.Constant number && !Double.isNaN(number.value())) {
      return Poly.of((long) number.value());
    } else if (term instanceof Term.Cast cast && cast.operand().type() instanceof CType.Integral) {
      return of(cast.operand(), leaf);
    } else if (term instanceof Term.Unary e && e.operator() == Prefix.NEGATE) {
      return of(e.operand(), leaf).times(-1);
    } else if (term instanceof Term.Binary e && !e.left().type().isIndexable()) {
      return switch (e.operator()) {
        case ADD -> of(e.left(), leaf).plus(of(e.right(), leaf));
        case SUBTRACT -> of(e.left(), leaf).minus(of(e.right(), leaf));
        case MULTIPLY -> product(e, leaf);
        default -> leaf.apply(term);
      };
    }
    return leaf.apply(term);
  }

  /** A sum that multiplies a counter is a leading dimension, and so is kept whole. */
  private static Poly product(Term.Binary product, Function<Term, Poly> leaf) {
    Poly left = of(product.left(), leaf);
    Poly right = of(product.right(), leaf);
    if (isStride(left, right)) {
      return leaf.apply(product.left()).times(right);
    }
    return left.times(isStride(right, left) ? leaf.apply(product.right()) : right);
  }

  private static boolean isStride(Poly factor, Poly other) {
    return factor.terms().size() > 1 && factor.counters().isEmpty() && !other.counters().isEmpty();
  }

  /** The value of a constant expression. */
  public static OptionalLong known(Term term) {
    return of(term, Polys::leaf).known();
  }

  private static Poly leaf(Term term) {
    OptionalLong value = OptionalLong.empty();
    if (term instanceof Term.Named named) {
      value = known(named.value());
    } else if (term instanceof Term.Binary e && e.type() instanceof CType.Integral) {
      long a = known(e.left()).orElse(-1);
      long b = known(e.right()).orElse(-1);
      if (a >= 0 && b > 0 && e.operator() == Operator.DIVIDE) {
        value = OptionalLong.of(a / b);
      } else if (a >= 0 && a < 1 << 16 && b >= 0 && b < 32 && e.operator() == Operator.SHIFT_LEFT) {
        value = OptionalLong.of(a << b);
      }
    }
    return value.isPresent()
        ? Poly.of(value.getAsLong())
        : Atom.parameter(term.toString(), CType.Integral.LONG).poly();
  }
}
