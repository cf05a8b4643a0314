package org.dxter.internal.dla.derive;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.dla.matrix.Transposition;

/** A sum of products of matrices, multiplied out. So equal sums are equal values of this type. */
record Polynomial(ImmutableMap<Term, Double> weights) {
  static final Polynomial ZERO = new Polynomial(ImmutableMap.of());
  static final Polynomial ONE = of(1, Term.ONE);

  static Polynomial of(double weight, Term term) {
    return weight == 0 ? ZERO : new Polynomial(ImmutableMap.of(term, weight));
  }

  static Polynomial of(Factor... factors) {
    return of(List.of(factors));
  }

  static Polynomial of(List<Factor> factors) {
    return of(1, new Term(List.of(), factors));
  }

  static Polynomial sum(Stream<Polynomial> parts) {
    Map<Term, Double> all = new LinkedHashMap<>();
    parts.forEach(part -> part.weights.forEach((term, x) -> all.merge(term, x, Double::sum)));
    return new Polynomial(ImmutableMap.copyOf(Maps.filterValues(all, x -> x != 0)));
  }

  boolean isZero() {
    return weights.isEmpty();
  }

  List<Term> terms() {
    return weights.keySet().asList();
  }

  /** Each term with its weight. */
  List<Polynomial> summands() {
    return weights.entrySet().stream().map(each -> of(each.getValue(), each.getKey())).toList();
  }

  /** The first term, for a polynomial that has only one. */
  Term term() {
    return terms().get(0);
  }

  double weight() {
    return weights.values().asList().get(0);
  }

  /** That term without its matrices. */
  Polynomial coefficient() {
    return of(weight(), new Term(term().scalars(), List.of()));
  }

  Stream<Factor> factors() {
    return terms().stream().flatMap(term -> term.factors().stream());
  }

  Polynomial where(Predicate<Term> test) {
    return new Polynomial(ImmutableMap.copyOf(Maps.filterKeys(weights, test::test)));
  }

  Polynomial plus(Polynomial other) {
    return sum(Stream.of(this, other));
  }

  Polynomial minus(Polynomial other) {
    return plus(other.times(-1));
  }

  Polynomial times(double number) {
    return map(term -> of(number, term));
  }

  Polynomial times(Polynomial other) {
    return map(left -> other.map(right -> of(1, left.times(right))));
  }

  Polynomial flipped(Transposition flip) {
    return map(term -> of(1, term.flipped(flip)));
  }

  /** The sum of each term's image, with its weight. */
  Polynomial map(Function<Term, Polynomial> image) {
    return sum(
        weights.entrySet().stream()
            .map(
                each ->
                    new Polynomial(
                        ImmutableMap.copyOf(
                            Maps.transformValues(
                                image.apply(each.getKey()).weights, x -> x * each.getValue())))));
  }

  Polynomial substitute(Function<Factor, Polynomial> value) {
    return map(
        term ->
            term.factors().stream()
                .map(value)
                .reduce(of(1, new Term(term.scalars(), List.of())), Polynomial::times));
  }

  /** The same for the transposes of all matrices, or else with all indices reversed. */
  Polynomial image(boolean mirrored) {
    return map(
        term ->
            of(
                1,
                new Term(
                    term.scalars(),
                    Lists.transform(
                        mirrored ? Lists.reverse(term.factors()) : term.factors(),
                        each ->
                            new Factor(
                                each.block().image(mirrored),
                                each.unknown(),
                                each.structure().transposed(),
                                each.order(),
                                each.inverse())))));
  }

  /** Whether all the terms of another are here, with the same weights. */
  boolean contains(Polynomial other) {
    return weights.entrySet().containsAll(other.weights.entrySet());
  }

  /** What multiplies the coefficient of one term to give that of this one. */
  Optional<Polynomial> over(Polynomial divisor) {
    List<Term.Scalar> left = new ArrayList<>(term().scalars());
    return divisor.term().scalars().stream().allMatch(left::remove)
        ? Optional.of(of(weight() / divisor.weight(), new Term(left, List.of())))
        : Optional.empty();
  }

  /** One block of this matrix under a cut. */
  Polynomial at(Extent row, Extent column, Cut cut) {
    return map(
        term ->
            of(1, new Term(term.scalars(), List.of()))
                .times(product(term.factors(), row, column, cut)));
  }

  private static Polynomial product(List<Factor> factors, Extent row, Extent column, Cut cut) {
    if (factors.isEmpty()) {
      return row.equals(column) ? ONE : ZERO;
    }
    Factor first = factors.get(0);
    List<Factor> rest = factors.subList(1, factors.size());
    return sum(
        cut.parts(first.columns()).stream()
            .map(
                inner -> {
                  Polynomial head = first.at(row, inner, cut);
                  return head.isZero() ? ZERO : head.times(product(rest, inner, column, cut));
                }));
  }
}
