package org.dxter.internal.c.tree;

import java.util.OptionalLong;
import java.util.function.Function;

/** Reads integer expressions as polynomials, on the assumption that they do not overflow. */
public final class Polys {
  private Polys() {}

  /** A function gives the value of each part that is no sum or product. */
  public static Poly of(CExpr expr, Function<CExpr, Poly> leaf) {
    if (expr instanceof CExpr.Affine affine) {
      return affine.value();
    } else if (!(expr.type() instanceof CType.Integral)) {
      return leaf.apply(expr);
    } else if (expr instanceof CExpr.Constant number && !Double.isNaN(number.value())) {
      return Poly.of((long) number.value());
    } else if (expr instanceof CExpr.Cast cast && cast.operand().type() instanceof CType.Integral) {
      return of(cast.operand(), leaf);
    } else if (expr instanceof CExpr.Unary e && e.operator() == Prefix.NEGATE) {
      return of(e.operand(), leaf).times(-1);
    } else if (expr instanceof CExpr.Binary e && !e.left().type().isIndexable()) {
      return switch (e.operator()) {
        case ADD -> of(e.left(), leaf).plus(of(e.right(), leaf));
        case SUBTRACT -> of(e.left(), leaf).minus(of(e.right(), leaf));
        case MULTIPLY -> product(e, leaf);
        default -> leaf.apply(expr);
      };
    }
    return leaf.apply(expr);
  }

  /** A sum that multiplies a counter is a leading dimension, and so is kept whole. */
  private static Poly product(CExpr.Binary product, Function<CExpr, Poly> leaf) {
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
  public static OptionalLong known(CExpr expr) {
    return of(expr, Polys::leaf).known();
  }

  private static Poly leaf(CExpr expr) {
    OptionalLong value = OptionalLong.empty();
    if (expr instanceof CExpr.Named named) {
      value = known(named.value());
    } else if (expr instanceof CExpr.Binary e && e.type() instanceof CType.Integral) {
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
        : Atom.parameter(expr.toString(), CType.Integral.LONG).poly();
  }
}
