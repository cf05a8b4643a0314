package org.dxter.internal.c.parallel;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Polys;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Tells whether the header of a loop is one that OpenMP takes as it is. */
final class CanonicalLoop {
  private CanonicalLoop() {}

  /** The {@code i} of {@code for (i = a; i < b; i += c)} and its like. */
  static Optional<Variable> index(Stmt.Loop loop) {
    List<CExpr> start = loop.start().parts().flatMap(each -> each.expressions().stream()).toList();
    if (loop.bare()
        && start.size() == 1
        && loop.start().declared().size() <= 1
        && start.get(0) instanceof CExpr.Assign first
        && first.target() instanceof CExpr.Use index
        && index.type() instanceof CType.Integral type
        && type.bytes() >= 4
        && isFree(first.value(), index)
        && loop.test() instanceof CExpr.Binary test
        && test.operator().isOrdering()
        && pairs(test, index, true)
        && holdsBound(type, test, index)
        && loop.step().orElse(index) instanceof CExpr.Assign step
        && step.target().equals(index)
        && step.value() instanceof CExpr.Binary sum
        && sum.isAdditive()
        && pairs(sum, index, sum.operator() == Operator.ADD)) {
      return Optional.of(index.variable());
    }
    return Optional.empty();
  }

  /** OpenMP converts the bound to the type of the index. A size that an index counts up to fits. */
  private static boolean holdsBound(CType.Integral type, CExpr.Binary test, CExpr index) {
    CExpr bound = test.left().equals(index) ? test.right() : test.left();
    boolean upward = test.operator().isGreater() != test.left().equals(index);
    return bound.type().size().orElse(0) <= type.bytes()
        || (upward && bound.type().isUnsigned())
        || Polys.known(bound).stream().anyMatch(each -> each >= 0 && each <= Integer.MAX_VALUE);
  }

  private static boolean pairs(CExpr.Binary operation, CExpr index, boolean eitherWay) {
    return (operation.left().equals(index) && isFree(operation.right(), index))
        || (eitherWay && operation.right().equals(index) && isFree(operation.left(), index));
  }

  private static boolean isFree(CExpr expr, CExpr index) {
    return expr.type() instanceof CType.Integral && expr.isPure() && !expr.contains(index);
  }
}
