package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Prefix;
import org.dxter.internal.c.tree.Variable;

/** A term of a sum of real numbers: some factors over others. */
public record Product(boolean negative, List<CExpr> above, List<CExpr> below) {
  public static final Product ONE = new Product(false, List.of(), List.of());
  public static final Product ZERO = new Product(false, List.of(CExpr.Constant.ZERO), List.of());

  /**
   * The factors of a term in a value for some target. A sum is one factor, and so is whatever the
   * loops leave alone, which is thus computed as it was written.
   */
  public static Product of(CExpr term, CExpr target) {
    if (term.is(0) || term.is(1)) {
      return term.is(0) ? ZERO : ONE;
    } else if (isRounded(term, target)) {
      return factor(term);
    } else if (term instanceof CExpr.Call call && isSquare(call)) {
      Product base = of(call.children().get(0), target);
      return isConstant(term, target) ? factor(term) : base.times(base);
    } else if (term instanceof CExpr.Cast cast && isIdle(cast, target)) {
      return of(cast.operand(), target);
    } else if (term instanceof CExpr.Unary e
        && e.operator() == Prefix.NEGATE
        && !e.type().isUnsigned()) {
      return whole(term, of(e.operand(), target).negated());
    } else if (term instanceof CExpr.Binary e
        && e.type() instanceof CType.Real
        && e.operator().isAny(Operator.MULTIPLY, Operator.DIVIDE)
        && !isConstant(e, target)) {
      Product right = of(e.right(), target);
      return whole(
          term,
          of(e.left(), target).times(e.operator() == Operator.MULTIPLY ? right : right.inverse()));
    }
    return factor(term);
  }

  /** A product with zero is not zero, since it keeps a NaN and has a sign. */
  private static Product whole(CExpr term, Product product) {
    return product.factors().contains(CExpr.Constant.ZERO) ? factor(term) : product;
  }

  /** Whether a rounding to single precision is part of the value. */
  static boolean isRounded(CExpr term, CExpr target) {
    return term.type() == CType.Real.FLOAT && target.type() == CType.Real.DOUBLE;
  }

  static boolean isConstant(CExpr term, CExpr target) {
    return isFixed(term) && !term.contains(target);
  }

  private static boolean isSquare(CExpr.Call call) {
    List<CExpr> of = call.children();
    return call.isOf(MathFunction.POW)
        && of.size() == 2
        && of.get(0).type().equals(call.type())
        && of.get(1).is(2);
  }

  /** Whether a cast does no more than the store to the target will. */
  private static boolean isIdle(CExpr.Cast cast, CExpr target) {
    CExpr operand = cast.operand();
    return operand.type().equals(cast.type())
        || operand.is(0)
        || (cast.type() instanceof CType.Real && operand.type() instanceof CType.Integral)
        || (cast.type().equals(target.type()) && !isConstant(cast, target));
  }

  /** Whether a term is the same in all iterations, and names no pending sum. */
  public static boolean isFixed(CExpr term) {
    return !term.varies()
        && term.variables().noneMatch(each -> each.kind() == Variable.Kind.SCRATCH);
  }

  public static Product factor(CExpr term) {
    return new Product(false, List.of(term), List.of());
  }

  /** Those above, and then those below. */
  public List<CExpr> factors() {
    return ImmutableList.copyOf(Iterables.concat(above, below));
  }

  /** Whether this is one or minus one, by which a multiplication is exact. */
  public boolean isSign() {
    return factors().isEmpty();
  }

  private Product times(Product other) {
    Comparator<CExpr> order = Comparator.comparing(CExpr::toString);
    return new Product(
        negative != other.negative,
        ImmutableList.sortedCopyOf(order, Iterables.concat(above, other.above)),
        ImmutableList.sortedCopyOf(order, Iterables.concat(below, other.below)));
  }

  public Product negated() {
    return new Product(!negative, above, below);
  }

  private Product inverse() {
    return new Product(negative, below, above);
  }

  /** With one factor fewer. */
  public Product without(CExpr factor) {
    List<CExpr> rest = new ArrayList<>(above);
    rest.remove(factor);
    return new Product(negative, rest, below);
  }

  /** The sign, and the factors that all iterations share. */
  public Product fixed() {
    return filter(negative, Product::isFixed);
  }

  /** The other factors. */
  public Product varying() {
    return filter(false, factor -> !isFixed(factor));
  }

  private Product filter(boolean sign, Predicate<CExpr> test) {
    return new Product(
        sign, above.stream().filter(test).toList(), below.stream().filter(test).toList());
  }

  /** In no less precision than that of a real type. */
  static CExpr widened(CExpr term, CType type) {
    return term.type().equals(type) || term.type() == CType.Real.DOUBLE
        ? term
        : new CExpr.Cast(type, term);
  }

  /** As an expression, in which no division is one of integers. */
  public CExpr term(CType type) {
    CExpr first = above.isEmpty() ? CExpr.Constant.of(1) : above.get(0);
    CExpr value = widened(first, type);
    for (CExpr factor : Iterables.skip(above, 1)) {
      value = new CExpr.Binary(Operator.MULTIPLY, value, factor);
    }
    for (CExpr factor : below) {
      value = new CExpr.Binary(Operator.DIVIDE, value, factor);
    }
    return negative ? new CExpr.Unary(Prefix.NEGATE, value) : value;
  }
}
