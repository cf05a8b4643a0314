package org.dxter.internal.dla.seed;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Transposition;

/** Turns inverses into solves, by the factorization that a matrix's properties allow. */
record Factorizations(Mapper mapper) {
  /** What a matrix is inverted by. */
  enum Method {
    RECIPROCALS,
    CHOLESKY,
    /** That of its opposite. */
    NEGATED_CHOLESKY,
    LU
  }

  /** A target that cannot pivot takes a Hermitian matrix of unknown sign to be positive. */
  Method method(MatrixSum sum) {
    Sign sign = sum.sign();
    if (sum.isDiagonal()) {
      return Method.RECIPROCALS;
    } else if (sign == Sign.NEGATIVE) {
      return Method.NEGATED_CHOLESKY;
    }
    return sign == Sign.POSITIVE || (sign == Sign.MIXED && !mapper.algebra().pivots())
        ? Method.CHOLESKY
        : Method.LU;
  }

  /** The inverse, as a product of factors that are applied in place. */
  MatrixSum inverse(MatrixSum sum) {
    Optional<Stored> turned = sum.stored().filter(each -> each.order() != Transposition.PLAIN);
    if (turned.isPresent()) {
      Transposition order = turned.get().order();
      return inverse(sum.flipped(order)).flipped(order);
    }
    return mapper.onceUpToAdjoints(
        "inv",
        sum,
        () ->
            switch (method(sum)) {
              case RECIPROCALS -> reciprocals(sum);
              case CHOLESKY -> solves(cholesky(sum));
              case NEGATED_CHOLESKY -> solves(cholesky(sum.negated())).negated();
              case LU -> lu(sum);
            });
  }

  private MatrixSum reciprocals(MatrixSum sum) {
    Stored entries = mapper.sums().diagonal(sum);
    mapper.steps().call("invert_entries", Steps.Argument.of(entries));
    return MatrixSum.of(entries.cut(Stored.SPREAD).signed(sum.sign()));
  }

  private static MatrixSum solves(Stored factor) {
    MatrixSum lower =
        MatrixSum.of(
            (factor.isLower() ? factor : factor.flipped(Transposition.ADJOINT)).inverted());
    return lower.flipped(Transposition.ADJOINT).times(lower);
  }

  /** The Cholesky factor of a Hermitian matrix, in its stored triangle. */
  Stored cholesky(MatrixSum sum) {
    Steps steps = mapper.steps();
    Supplier<MatrixSum> factor =
        () -> {
          Stored matrix = mapper.sums().value(sum);
          boolean upper = matrix.isSelfImage() && !matrix.isLower();
          Stored copy = steps.copy(matrix, steps.like("hermitian", sum.sizes(), upper));
          steps.call("chol", Steps.Argument.of(copy));
          steps.mayFail(copy, "the Cholesky factorization of %s", sum.formula());
          return MatrixSum.of(copy.cut(upper ? "triu" : "tril"));
        };
    return mapper.once("chol", List.of(sum), factor).stored().orElseThrow();
  }

  private MatrixSum lu(MatrixSum sum) {
    Steps steps = mapper.steps();
    if (!mapper.algebra().pivots()) {
      throw new Diagnostic(
          "this target inverts only what is seen to be triangular or Hermitian, and %s is not; if it is Hermitian, declare it: S: hermitian[n, n] := ..."
              .formatted(steps.shown(sum.formula())));
    }
    Stored copy = steps.copy(mapper.sums().value(sum, false));
    Stored pivots = steps.fresh("pivots", sum.sizes().subList(0, 1));
    steps.call("lu", Steps.Argument.of(copy), Steps.Argument.of(pivots));
    steps.mayFail(copy, "the LU factorization of %s", sum.formula());
    return MatrixSum.of(
        new Term(
            Coefficients.ONE,
            List.of(copy.cut("triu").inverted(), copy.cut("trilu").inverted(), pivots)));
  }

  /** The reflectors of a QR factorization, and their scalars. The matrix must not be wide. */
  private List<Stored> reflectors(MatrixSum sum) {
    Steps steps = mapper.steps();
    Size rows = sum.sizes().get(0);
    Size columns = sum.sizes().get(1);
    Supplier<MatrixSum> factor =
        () -> {
          steps.require(new Program.Bound(columns, rows));
          Stored copy = steps.copy(mapper.sums().value(sum));
          Stored tau = steps.fresh("matrix", List.of(Sizes.min(rows, columns), Size.Symbol.ONE));
          steps.call("qr", Steps.Argument.of(copy), Steps.Argument.of(tau));
          return new MatrixSum(List.of(MatrixSum.of(copy).term(), MatrixSum.of(tau).term()));
        };
    return mapper.once("qr", List.of(sum), factor).terms().stream()
        .map(term -> (Stored) term.chain().get(0))
        .toList();
  }

  /** The Q of a QR factorization, with as many columns as the matrix has. */
  MatrixSum q(MatrixSum sum) {
    return mapper.once(
        "q",
        List.of(sum),
        () -> {
          List<Stored> both = reflectors(sum);
          Stored q = mapper.steps().copy(both.get(0));
          mapper.steps().call("form_q", Steps.Argument.of(q), Steps.Argument.of(both.get(1)));
          return MatrixSum.of(q);
        });
  }

  MatrixSum r(MatrixSum sum) {
    Size columns = sum.sizes().get(1);
    return mapper.once(
        "r",
        List.of(sum),
        () -> MatrixSum.of(top(reflectors(sum).get(0), List.of(columns, columns)).cut("triu")));
  }

  /** The least-squares solution, for which Q is applied and never formed. */
  MatrixSum leastSquares(MatrixSum matrix, MatrixSum right) {
    MatrixSum projected =
        mapper.once(
            "q'",
            List.of(matrix, right),
            () -> {
              List<Stored> both = reflectors(matrix);
              Stored copy = mapper.steps().copy(mapper.sums().value(right));
              mapper
                  .steps()
                  .call(
                      "adjoint_q_times",
                      Steps.Argument.of(both.get(0)),
                      Steps.Argument.of(both.get(1)),
                      Steps.Argument.of(copy));
              return MatrixSum.of(top(copy, List.of(matrix.sizes().get(1), copy.columns())));
            });
    return r(matrix).inverse().times(projected);
  }

  private Stored top(Stored whole, List<Size> sizes) {
    Stored top = mapper.steps().fresh("matrix", sizes);
    mapper.steps().copyCorner(whole, top, List.of(false, false));
    return top;
  }
}
