package org.dxter.internal.c.algebra;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Product;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;

/** What fission makes of a nest: statements of linear algebra, and loops that are none. */
public sealed interface Piece {
  /** The steps of the nest that it stands for. */
  List<Assignment> steps();

  default int depth() {
    return steps().stream().mapToInt(step -> step.domain().depth()).max().orElse(0);
  }

  /** A statement on whole matrices. A target that is a triangle is {@code SYMMETRIC}. */
  record Equation(
      List<Assignment> steps,
      Kind kind,
      MatrixFactor target,
      Product coefficient,
      List<MatrixFactor> chain)
      implements Piece {
    /** What is done with the product of the coefficient and the chain. */
    public enum Kind {
      ADD,
      /** The target takes its value. It is one of the factors. */
      SET,
      CHOLESKY,
      LU
    }

    public Equation transposed() {
      return new Equation(
          steps,
          kind,
          target.transposed(),
          coefficient,
          Lists.reverse(chain).stream().map(MatrixFactor::transposed).toList());
    }

    public boolean isFactorization() {
      return kind == Kind.CHOLESKY || kind == Kind.LU;
    }

    /** Whether it divides by pivots, so that only a run can tell the size of its results. */
    public boolean solves() {
      return isFactorization() || chain.stream().anyMatch(MatrixFactor::inverse);
    }

    public boolean clears() {
      return kind == Kind.SET && coefficient.equals(Product.ZERO);
    }

    /** The target, and then the chain. */
    public List<MatrixFactor> factors() {
      return Lists.asList(target, chain.toArray(MatrixFactor[]::new));
    }
  }

  /** One function of some views, entry by entry, whose iterations are independent. */
  record ElementWise(
      Assignment step, List<Atom> counters, List<Range> ranges, Map<CExpr, View> views)
      implements Piece {
    @Override
    public List<Assignment> steps() {
      return List.of(step);
    }
  }

  /** Steps that stay loops, and why. */
  record Loops(List<Assignment> steps, String reason) implements Piece {}
}
