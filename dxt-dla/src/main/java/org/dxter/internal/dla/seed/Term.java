package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Transposition;

/** A scalar times a chain of matrices. An empty chain is the identity. */
record Term(Expr coefficient, List<Factor> chain) {
  Term times(Term other) {
    if (!chain.isEmpty() && !other.chain.isEmpty()) {
      Size columns = sizes().get(1);
      Size rows = other.sizes().get(0);
      if (!columns.equals(rows)) {
        throw new Diagnostic(
            "shapes do not conform: a factor with %s columns meets one with %s rows"
                .formatted(columns, rows));
      }
    }
    return new Term(
        Coefficients.times(coefficient, other.coefficient),
        ImmutableList.copyOf(Iterables.concat(chain, other.chain)));
  }

  Term scaled(Expr factor) {
    return new Term(Coefficients.times(factor, coefficient), chain);
  }

  /** The rows and columns, or nothing for a multiple of the identity. */
  List<Size> sizes() {
    return chain.isEmpty()
        ? List.of()
        : List.of(chain.get(0).rows(), chain.get(chain.size() - 1).columns());
  }

  /** Whether it is data, which no product or inverse has rounded. */
  boolean isExact() {
    return chain.isEmpty()
        || (chain.size() == 1 && chain.get(0) instanceof Stored stored && !stored.inverse());
  }

  /** Whether it is a product of triangles on one side of the diagonal. */
  boolean isTriangular() {
    return !chain.isEmpty()
        && chain.stream()
            .allMatch(
                each ->
                    each instanceof Stored t
                        && t.is("triangular")
                        && t.isLower() == ((Stored) chain.get(0)).isLower());
  }

  Term flipped(Transposition flip) {
    return new Term(
        flip.conjugates() ? Coefficients.conjugate(coefficient) : coefficient,
        (flip.transposes() ? Lists.reverse(chain) : chain)
            .stream().map(factor -> factor.flipped(flip)).toList());
  }

  /** A matrix and its adjoint on both sides of another leave its sign as it is. */
  Sign sign() {
    if (!chain.equals(flipped(Transposition.ADJOINT).chain)) {
      return Sign.NONE;
    }
    Sign middle = chain.size() % 2 == 0 ? Sign.POSITIVE : chain.get(chain.size() / 2).sign();
    return Coefficients.sign(coefficient).times(middle);
  }

  Stream<String> variables() {
    return Stream.concat(coefficient.names().stream(), chain.stream().flatMap(Factor::variables));
  }

  /** Without its sign. */
  Expr formula() {
    Expr size =
        Coefficients.spelled(
            isNegated() ? scaled(Coefficients.MINUS_ONE).coefficient : coefficient);
    return Stream.concat(
            Stream.of(size).filter(each -> !each.equals(Coefficients.ONE)),
            chain.isEmpty() ? Stream.of(new Expr.Name("I")) : chain.stream().map(Factor::formula))
        .reduce((a, b) -> new Expr.Apply("*", a, b))
        .orElseThrow();
  }

  boolean isNegated() {
    return Coefficients.hasMinus(coefficient);
  }
}
