package org.dxter.internal.dla.seed;

import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Transposition;

/** A matrix in a product. */
sealed interface Factor permits Stored, Factor.Bracket, Factor.Inverse {
  Size rows();

  Size columns();

  /** Equal values get equal factors: a matrix that equals a flip of itself is not flipped so. */
  Factor flipped(Transposition flip);

  /** That of its eigenvalues, if it is Hermitian. */
  Sign sign();

  boolean isDiagonal();

  /** The matrices and scalars that it reads. */
  Stream<String> variables();

  /** As the user would write it. */
  Expr formula();

  /**
   * A sum that is added up before it is multiplied.
   *
   * @param shared whether several terms count on its rounding errors being the same, so that none
   *     may multiply it out
   */
  record Bracket(MatrixSum sum, boolean shared) implements Factor {
    @Override
    public Size rows() {
      return sum.sizes().get(0);
    }

    @Override
    public Size columns() {
      return sum.sizes().get(1);
    }

    @Override
    public Factor flipped(Transposition flip) {
      return new Bracket(sum.flippedAsFactor(flip), shared);
    }

    @Override
    public Sign sign() {
      return sum.sign();
    }

    @Override
    public boolean isDiagonal() {
      return sum.isDiagonal();
    }

    @Override
    public Stream<String> variables() {
      return sum.variables();
    }

    @Override
    public Expr formula() {
      return sum.formula();
    }
  }

  /** The inverse of a matrix that has yet to be factored. */
  record Inverse(MatrixSum sum) implements Factor {
    @Override
    public Size rows() {
      return sum.sizes().get(0);
    }

    @Override
    public Size columns() {
      return rows();
    }

    @Override
    public Factor flipped(Transposition flip) {
      return new Inverse(sum.flippedAsFactor(flip));
    }

    @Override
    public Sign sign() {
      return sum.sign();
    }

    @Override
    public boolean isDiagonal() {
      return sum.isDiagonal();
    }

    @Override
    public Stream<String> variables() {
      return sum.variables();
    }

    @Override
    public Expr formula() {
      return new Expr.Apply("inv", sum.formula());
    }
  }
}
