package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Polys;
import org.dxter.internal.c.tree.Prefix;
import org.dxter.internal.c.tree.Variable;

/** Reads the integer expressions of a nest. */
public final class Indices {
  private static final int MAX_CASES = 16;

  private Indices() {}

  /** A polynomial in the counters, and in expressions that the nest leaves alone. */
  static Poly poly(CExpr expr) {
    return Polys.of(expr, Indices::atom);
  }

  private static Poly atom(CExpr expr) {
    if (expr instanceof CExpr.Use use && use.variable().kind() == Variable.Kind.COUNTER) {
      return Atom.counter(use.variable().name()).poly();
    } else if (expr.varies() || !isInteger(expr)) {
      throw new Declined(spelled(expr) + " is not affine in the loop counters");
    }
    return new Atom(
            expr.bracketed(),
            false,
            CType.common(expr.type(), CType.Integral.INT),
            Polys.known(expr))
        .poly();
  }

  /** The same, with a number for the coefficient of each counter. */
  static Poly affine(CExpr expr) {
    Poly poly = poly(expr);
    if (!poly.isAffine()) {
      throw new Declined(spelled(expr) + " is not affine in the loop counters");
    }
    return poly;
  }

  /** An expression with the counters named as the user's variables are. */
  public static String spelled(Object expr) {
    return expr.toString().replace("dxt_", "");
  }

  /** Whether this is an integer that no real number decides. */
  static boolean isInteger(CExpr expr) {
    return expr.type() instanceof CType.Integral && Assignment.loads(expr).isEmpty();
  }

  /**
   * The disjoint cases in which a test comes out true or false, each as values that are not
   * negative.
   *
   * @param compared hears of each comparison
   */
  static List<List<Poly>> cases(CExpr test, boolean truth, Consumer<CExpr.Binary> compared) {
    if (test instanceof CExpr.Unary not && not.operator() == Prefix.NOT) {
      return cases(not.operand(), !truth, compared);
    } else if (test instanceof CExpr.Binary e && e.operator().isAny(Operator.AND, Operator.OR)) {
      boolean decisive = e.operator() == Operator.OR;
      List<List<Poly>> all =
          new ArrayList<>(truth == decisive ? cases(e.left(), truth, compared) : List.of());
      for (List<List<Poly>> pair :
          Lists.cartesianProduct(
              List.of(cases(e.left(), !decisive, compared), cases(e.right(), truth, compared)))) {
        all.add(ImmutableList.copyOf(Iterables.concat(pair)));
      }
      if (all.size() > MAX_CASES) {
        throw new Declined("a test has more than " + MAX_CASES + " cases");
      }
      return all;
    }
    CExpr.Binary comparison =
        test instanceof CExpr.Binary e && e.isComparison()
            ? e
            : new CExpr.Binary(Operator.UNEQUAL, test, CExpr.Constant.ZERO);
    if (!isInteger(comparison.left()) || !isInteger(comparison.right())) {
      throw new Declined("it branches on data");
    }
    Poly excess = affine(comparison.left()).minus(affine(comparison.right()));
    if (excess.counters().isEmpty()) {
      throw new Declined("it branches on " + spelled(test) + ", which the loops do not change");
    }
    compared.accept(comparison);
    List<Poly> above = List.of(excess.plus(-1));
    List<Poly> below = List.of(excess.times(-1).plus(-1));
    List<List<Poly>> equal = List.of(List.of(excess, excess.times(-1)));
    return switch (comparison.operator()) {
      case GREATER -> List.of(truth ? above : List.of(excess.times(-1)));
      case AT_MOST -> List.of(truth ? List.of(excess.times(-1)) : above);
      case LESS -> List.of(truth ? below : List.of(excess));
      case AT_LEAST -> List.of(truth ? List.of(excess) : below);
      default -> truth == (comparison.operator() == Operator.EQUAL) ? equal : List.of(below, above);
    };
  }
}
