package org.dxter.internal.dla.matrix;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Expr;

/**
 * A formula as a sum of scaled products. As in textbooks, a name that starts in lower case is a
 * scalar, and one that starts in upper case a matrix.
 */
public record Sum(List<Term> terms) {
  private static final Expr ONE = new Expr.Num(1);
  private static final Expr MINUS_ONE = new Expr.Num(-1);

  /** A scalar times a product of matrices. */
  public record Term(Expr coefficient, List<Expr> factors) {
    Term times(Term other) {
      return new Term(
          product(coefficient, other.coefficient),
          ImmutableList.copyOf(Iterables.concat(factors, other.factors)));
    }
  }

  public static boolean isScalarName(String name) {
    return Character.isLowerCase(name.charAt(0));
  }

  /** Reads a formula, in which this test tells the names of scalars. */
  public static Sum of(Expr expr, Predicate<String> scalar) {
    if (expr instanceof Expr.Num || (expr instanceof Expr.Name n && scalar.test(n.text()))) {
      return single(expr, List.of());
    }
    if (!(expr instanceof Expr.Apply e)) {
      return single(ONE, List.of(expr));
    }
    if (e.function().equals("conj")) {
      return single(e, List.of());
    }
    List<Sum> parts =
        isArithmetic(e) ? e.arguments().stream().map(a -> of(a, scalar)).toList() : List.of();
    return switch (e.function() + "/" + parts.size()) {
      case "+/2" -> parts.get(0).plus(parts.get(1));
      case "-/2" -> parts.get(0).plus(parts.get(1).negated());
      case "negate/1" -> parts.get(0).negated();
      case "*/2", "times/2" ->
          parts.stream().allMatch(part -> part.terms.size() == 1)
              ? new Sum(List.of(parts.get(0).terms.get(0).times(parts.get(1).terms.get(0))))
              : single(ONE, List.of(expr));
      default -> single(ONE, List.of(inverseOutermost(e)));
    };
  }

  static boolean isArithmetic(Expr expr) {
    return expr instanceof Expr.Apply e
        && Set.of("+", "-", "*", "times", Expr.NEGATE).contains(e.function());
  }

  /** Inverting and transposing commute, so {@code inv(L)'} is read as {@code inv(L')}. */
  private static Expr inverseOutermost(Expr.Apply e) {
    if (Transposition.ofView(e.function()) != Transposition.PLAIN
        && e.arguments().size() == 1
        && e.argument(0) instanceof Expr.Apply inner
        && inner.function().equals("inv")) {
      return inner.map(operand -> new Expr.Apply(e.function(), operand));
    }
    return e;
  }

  private static Sum single(Expr coefficient, List<Expr> factors) {
    return new Sum(List.of(new Term(coefficient, factors)));
  }

  private Sum plus(Sum other) {
    return new Sum(ImmutableList.copyOf(Iterables.concat(terms, other.terms)));
  }

  /** Without the terms that a factor of zero clears, unless there are no others. */
  public Sum withoutZeros() {
    List<Term> rest =
        terms.stream().filter(term -> !term.coefficient.equals(new Expr.Num(0))).toList();
    return rest.isEmpty() ? this : new Sum(rest);
  }

  private Sum negated() {
    return new Sum(terms.stream().map(new Term(MINUS_ONE, List.of())::times).toList());
  }

  private static Expr product(Expr left, Expr right) {
    if (left instanceof Expr.Num a && right instanceof Expr.Num b) {
      return new Expr.Num(a.value() * b.value());
    } else if (right instanceof Expr.Num) {
      return product(right, left);
    } else if (left.equals(MINUS_ONE)) {
      return unsigned(right).orElse(new Expr.Apply(Expr.NEGATE, right));
    }
    return left.equals(ONE) ? right : new Expr.Apply("times", left, right);
  }

  /** What a negative coefficient negates. */
  private static Optional<Expr> unsigned(Expr coefficient) {
    if (coefficient instanceof Expr.Num number && number.value() < 0) {
      return Optional.of(new Expr.Num(-number.value()));
    }
    return coefficient instanceof Expr.Apply e && e.function().equals(Expr.NEGATE)
        ? Optional.of(e.argument(0))
        : Optional.empty();
  }

  /** The formula as one would write it: no factors of one, and minus for a negative term. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Term term : terms) {
      Optional<Expr> unsigned = unsigned(term.coefficient);
      String sign = unsigned.isPresent() ? "-" : "+";
      text.append(text.isEmpty() ? sign.replace("+", "") : " " + sign + " ");
      text.append(
          Stream.concat(Stream.of(unsigned.orElse(term.coefficient)), term.factors.stream())
              .filter(factor -> !factor.equals(ONE) || term.factors.isEmpty())
              .map(Expr::toString)
              .collect(joining(" * ")));
    }
    return text.toString();
  }
}
