package org.dxter.internal.c.nest;

import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Prefix;

/**
 * Takes sums apart only where their additions stay as they were written. A difference that is split
 * in two would be rounded at the size of its parts, which may be all of its value.
 */
record Summands(Accesses accesses, CExpr target) {
  /** The terms that a value adds from left to right, with their signs. A bracket is one term. */
  List<CExpr> of(CExpr value) {
    if (Product.of(value, target).equals(Product.ZERO)) {
      return List.of();
    } else if (value instanceof CExpr.Cast cast && cast.type().equals(cast.operand().type())) {
      return of(cast.operand());
    } else if (!(value instanceof CExpr.Binary sum && isSum(sum))) {
      return List.of(value);
    } else {
      CExpr right = Product.widened(sum.right(), sum.type());
      List<CExpr> terms = new ArrayList<>(of(sum.left()));
      if (!Product.of(right, target).equals(Product.ZERO)) {
        terms.add(sum.operator() == Operator.ADD ? right : new CExpr.Unary(Prefix.NEGATE, right));
      }
      // Partial sums in double precision do not fit a target in single.
      return terms.size() > 2 && !sum.type().equals(target.type()) ? List.of(value) : terms;
    }
  }

  private boolean isSum(CExpr.Binary term) {
    return term.isAdditive()
        && term.type() instanceof CType.Real
        && !Product.isRounded(term, target)
        && !Product.isConstant(term, target);
  }

  /** The same for a statement that a loop sums with, whose roundings are reordered anyway. */
  List<CExpr> summed(CExpr value) {
    if (value instanceof CExpr.Call call
        && call.isOf(MathFunction.FMA)
        && call.children().size() == 3
        && call.children().get(2).equals(target)
        && call.children().stream().allMatch(each -> each.type().equals(call.type()))) {
      List<CExpr> of = call.children();
      return of(
          new CExpr.Binary(
              Operator.ADD, of.get(2), new CExpr.Binary(Operator.MULTIPLY, of.get(0), of.get(1))));
    }
    return of(value);
  }

  /** The two products of a symmetric update of rank 2k, or else the term alone. */
  List<CExpr> halves(CExpr term) {
    List<CExpr> factors = Product.of(term, target).varying().factors();
    return factors.size() == 1
            && factors.get(0) instanceof CExpr.Binary sum
            && sum.operator() == Operator.ADD
            && areMirrored(sum.left(), sum.right())
        ? Lists.transform(sum.children(), half -> term.replace(sum, half))
        : List.of(term);
  }

  /** Whether two products are as in {@code A * B' + B * A'}, which one routine sums. */
  boolean areMirrored(CExpr first, CExpr second) {
    Product p = Product.of(first, target);
    Product q = Product.of(second, target);
    List<Access> x = matrices(p);
    List<Access> y = matrices(q);
    BiPredicate<Access, Access> swapped =
        (a, b) -> a.storage().equals(b.storage()) && !a.counters().equals(b.counters());
    return p.fixed().equals(q.fixed())
        && x.size() == 2
        && y.size() == 2
        && Collections2.permutations(y).stream()
            .anyMatch(
                each ->
                    swapped.test(x.get(0), each.get(0))
                        && swapped.test(x.get(1), each.get(1))
                        && x.get(0).counters().equals(each.get(1).counters())
                        && x.get(1).counters().equals(each.get(0).counters()));
  }

  /** The factors that vary, if each is an entry of a matrix. */
  private List<Access> matrices(Product product) {
    Product varying = product.varying();
    boolean all =
        varying.below().isEmpty()
            && varying.above().stream()
                .allMatch(
                    each ->
                        each.isPlace()
                            && each.type() instanceof CType.Real
                            && each.varies()
                            && accesses.access(each).counters().size() == 2);
    return all ? Lists.transform(varying.above(), accesses::access) : List.of();
  }
}
