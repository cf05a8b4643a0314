package org.dxter.internal.dla.seed;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * A formula as a sum of terms, which are added from left to right. Its operations keep every
 * bracket that a rounding error could depend on.
 */
record MatrixSum(List<Term> terms) {
  static final MatrixSum IDENTITY = of(Coefficients.ONE);

  static MatrixSum of(Factor factor) {
    return of(new Term(Coefficients.ONE, List.of(factor)));
  }

  /** A multiple of the identity. */
  static MatrixSum of(Expr coefficient) {
    return of(new Term(coefficient, List.of()));
  }

  /** A bracket around a whole formula is none. */
  static MatrixSum of(Term term) {
    if (term.chain().size() == 1
        && term.chain().get(0) instanceof Factor.Bracket bracket
        && !bracket.shared()
        && (isUnit(term.coefficient()) || !bracket.sum().cancels())) {
      return new MatrixSum(
          bracket.sum().terms.stream().map(each -> each.scaled(term.coefficient())).toList());
    }
    return new MatrixSum(List.of(term));
  }

  private static boolean isUnit(Expr coefficient) {
    return coefficient instanceof Expr.Num number && Math.abs(number.value()) == 1;
  }

  /** Whether it starts with a sum of data, which is accurate however small it is. */
  private boolean cancels() {
    return terms.size() > 1 && terms.get(0).isExact() && terms.get(1).isExact();
  }

  /** The rows and columns, or nothing for a multiple of the identity. */
  List<Size> sizes() {
    for (Term term : terms) {
      if (!term.chain().isEmpty()) {
        return term.sizes();
      }
    }
    return List.of();
  }

  boolean isSquare() {
    return Set.copyOf(sizes()).size() <= 1;
  }

  /** The whole as one term. */
  Term term() {
    return terms.size() == 1
        ? terms.get(0)
        : new Term(Coefficients.ONE, List.of(new Factor.Bracket(this, false)));
  }

  /** The one factor that this is, if it is no more. */
  Optional<Factor> factor() {
    Term only = terms.get(0);
    return terms.size() == 1
            && only.chain().size() == 1
            && only.coefficient().equals(Coefficients.ONE)
        ? Optional.of(only.chain().get(0))
        : Optional.empty();
  }

  Optional<Stored> stored() {
    return factor().filter(Stored.class::isInstance).map(Stored.class::cast);
  }

  MatrixSum plus(MatrixSum other) {
    if (sizes().isEmpty() && other.sizes().isEmpty()) {
      return of(Coefficients.apply("+", List.of(term().coefficient(), other.term().coefficient())));
    } else if (sizes().isEmpty() || other.sizes().isEmpty()) {
      if (!isSquare() || !other.isSquare()) {
        throw new Diagnostic("shapes do not conform: I is added to a matrix that is not square");
      }
    } else {
      requireAlike(sizes(), other.sizes());
    }
    return new MatrixSum(
        ImmutableList.copyOf(
            Iterables.concat(terms, other.cancels() ? List.of(other.term()) : other.terms)));
  }

  static void requireAlike(List<Size> first, List<Size> second) {
    if (!first.equals(second)) {
      Function<List<Size>, String> shape =
          sizes -> sizes.isEmpty() ? "a scalar" : "a matrix" + sizes;
      throw new Diagnostic(
          "shapes do not conform: " + shape.apply(first) + " meets " + shape.apply(second));
    }
  }

  MatrixSum negated() {
    return of(term().scaled(Coefficients.MINUS_ONE));
  }

  MatrixSum times(MatrixSum other) {
    return of(term().times(other.term()));
  }

  MatrixSum flipped(Transposition flip) {
    return new MatrixSum(terms.stream().map(term -> term.flipped(flip)).toList());
  }

  /** The same, but a Hermitian sum keeps the order of its terms. */
  MatrixSum flippedAsFactor(Transposition flip) {
    MatrixSum flipped = flipped(flip);
    return hasTermsOf(flipped) ? this : flipped;
  }

  private boolean hasTermsOf(MatrixSum other) {
    return terms.equals(other.terms)
        || HashMultiset.create(terms).equals(HashMultiset.create(other.terms));
  }

  /** Triangles are inverted one by one, and an inverse is undone. */
  MatrixSum inverse() {
    Term only = term();
    MatrixSum scale = of(Coefficients.reciprocal(only.coefficient()));
    if (only.chain().stream().allMatch(each -> each instanceof Stored t && t.is("triangular"))) {
      return Lists.reverse(only.chain()).stream()
          .map(each -> of(((Stored) each).inverted()))
          .reduce(scale, MatrixSum::times);
    }
    return only.chain().size() == 1 && only.chain().get(0) instanceof Factor.Inverse inverse
        ? scale.times(inverse.sum())
        : of(new Factor.Inverse(this));
  }

  /** Whether it equals its adjoint term by term. */
  boolean isHermitian() {
    return hasTermsOf(flipped(Transposition.ADJOINT));
  }

  boolean isDiagonal() {
    return terms.stream().allMatch(term -> term.chain().stream().allMatch(Factor::isDiagonal));
  }

  /** That of its eigenvalues. Factors are taken to have full rank. */
  Sign sign() {
    if (!isHermitian() && !isDiagonal()) {
      return Sign.NONE;
    }
    Sign sign = terms.stream().map(Term::sign).reduce(Sign::plus).orElseThrow();
    return sign == Sign.NONE && isHermitian() ? Sign.MIXED : sign;
  }

  Stream<String> variables() {
    return terms.stream().flatMap(Term::variables);
  }

  /** This with other formulas for some factors. */
  MatrixSum replaced(Function<Factor, MatrixSum> change) {
    return terms.stream()
        .map(
            term ->
                term.chain().stream().map(change).reduce(of(term.coefficient()), MatrixSum::times))
        .reduce(MatrixSum::plus)
        .orElseThrow();
  }

  /** As the user would write it. */
  Expr formula() {
    Term first = terms.get(0);
    Expr formula =
        first.isNegated() ? new Expr.Apply(Expr.NEGATE, first.formula()) : first.formula();
    for (Term term : Iterables.skip(terms, 1)) {
      formula = new Expr.Apply(term.isNegated() ? "-" : "+", formula, term.formula());
    }
    return formula;
  }

  @Override
  public String toString() {
    return formula().toString();
  }
}
