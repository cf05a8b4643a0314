package org.dxter.internal.c.flow;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/**
 * An estimate of the operations that a statement makes.
 *
 * @param terms the coefficient of each product of atoms
 * @param trips how often some of its loops run
 */
public record Count(Map<List<Atom>, Double> terms, Set<Poly> trips) {
  /** Stands for any number of iterations that is not known before the statement. */
  public static final Atom SOME = Atom.parameter("?", CType.Integral.LONG);

  static final Count ZERO = of(0);
  private static final int MAX_TERMS = 60;
  private static final int MAX_TRIPS = 24;
  private static final Poly TYPICAL_ITERATION = Poly.of(8);

  public static Count of(double number) {
    return of(number, List.of());
  }

  private static Count of(double coefficient, List<Atom> atoms) {
    return new Count(
        coefficient == 0
            ? Map.of()
            : Map.of(
                ImmutableList.sortedCopyOf(Comparator.comparing(Atom::text), atoms), coefficient),
        Set.of());
  }

  /** With no rounding, and the usual outcome of each choice. */
  private static Count smooth(Poly value, Symbols symbols) {
    return value.terms().entrySet().stream()
        .map(
            term ->
                term.getKey().stream()
                    .map(atom -> smooth(atom, symbols))
                    .reduce(of((double) term.getValue()), Count::times))
        .reduce(ZERO, Count::plus);
  }

  private static Count smooth(Atom atom, Symbols symbols) {
    Symbol symbol = symbols.meaning(atom);
    if (symbol instanceof Symbol.Quotient e) {
      return smooth(e.dividend(), symbols).times(of(1.0 / (double) e.divisor()));
    }
    return symbol instanceof Symbol.Choice e
        ? smooth(e.then().isConstant() ? e.otherwise() : e.then(), symbols)
        : of(1, List.of(atom));
  }

  private Count merge(Count other, BinaryOperator<Double> coefficients) {
    Map<List<Atom>, Double> all = new LinkedHashMap<>(terms);
    other.terms.forEach((atoms, coefficient) -> all.merge(atoms, coefficient, coefficients));
    all.values().removeIf(each -> Math.abs(each) < 1e-12);
    // The lowest powers matter least.
    while (all.size() > MAX_TERMS) {
      all.remove(Collections.min(all.keySet(), Comparator.comparing(List::size)));
    }
    return new Count(
        all,
        other.trips.isEmpty()
            ? trips
            : Sets.union(trips, other.trips).stream().limit(MAX_TRIPS).collect(toImmutableSet()));
  }

  public Count plus(Count other) {
    return merge(other, Double::sum);
  }

  public Count negated() {
    return times(of(-1));
  }

  /** For one of two ways. */
  Count or(Count other) {
    return merge(other, (a, b) -> Math.abs(a) < Math.abs(b) ? b : a);
  }

  private Count times(Count other) {
    Count product = new Count(Map.of(), trips);
    for (Map.Entry<List<Atom>, Double> a : terms.entrySet()) {
      for (Map.Entry<List<Atom>, Double> b : other.terms.entrySet()) {
        product =
            product.plus(
                of(
                    a.getValue() * b.getValue(),
                    ImmutableList.copyOf(Iterables.concat(a.getKey(), b.getKey()))));
      }
    }
    return product;
  }

  Count map(UnaryOperator<Poly> change, Symbols symbols) {
    Count kept =
        new Count(
            Map.of(),
            trips.stream()
                .map(change)
                .filter(each -> !each.isConstant())
                .collect(toImmutableSet()));
    return terms.entrySet().stream()
        .map(
            term ->
                term.getKey().stream()
                    .map(atom -> smooth(change.apply(atom.poly()), symbols))
                    .reduce(of(term.getValue()), Count::times))
        .reduce(kept, Count::plus);
  }

  /** With {@link #SOME} for these atoms. A difference of two is some number too, and not zero. */
  public Count without(Predicate<Atom> atoms) {
    Predicate<Atom> hidden = atoms.and(atom -> !atom.equals(SOME));
    return terms.entrySet().stream()
        .filter(term -> term.getValue() > 0 || term.getKey().stream().noneMatch(hidden))
        .map(
            term ->
                of(
                    term.getValue(),
                    term.getKey().stream().map(atom -> hidden.test(atom) ? SOME : atom).toList()))
        .reduce(new Count(Map.of(), trips), Count::plus);
  }

  /** The sum over a loop, of which this is one iteration. */
  public Count sum(Atom counter, Optional<Poly> length, Symbols symbols) {
    Count top = length.map(each -> smooth(each, symbols)).orElse(of(1, List.of(SOME)));
    Rewriting typical = Rewriting.of(symbols, Map.of(counter, TYPICAL_ITERATION));
    Count total =
        new Count(
            Map.of(),
            Stream.concat(length.stream(), trips.stream().map(typical::poly))
                .filter(each -> !each.isConstant())
                .collect(toImmutableSet()));
    List<Count> powers = new ArrayList<>();
    for (Map.Entry<List<Atom>, Double> term :
        without(atom -> !atom.equals(counter) && symbols.mentions(atom, counter))
            .terms
            .entrySet()) {
      int degree = Collections.frequency(term.getKey(), counter);
      while (powers.size() <= degree) {
        powers.add(nextSumOfPowers(powers, top));
      }
      total =
          total.plus(
              of(
                      term.getValue(),
                      term.getKey().stream().filter(atom -> !atom.equals(counter)).toList())
                  .times(powers.get(degree)));
    }
    return total;
  }

  /** By Pascal's identity, from the sums of the lower powers of the numbers below the top. */
  private static Count nextSumOfPowers(List<Count> lower, Count top) {
    int next = lower.size() + 1;
    Count rest = Collections.nCopies(next, top).stream().reduce(of(1), Count::times);
    for (int i = 0; i < lower.size(); i++) {
      rest = rest.plus(lower.get(i).times(of((double) -LongMath.binomial(next, i))));
    }
    return rest.times(of(1.0 / next));
  }

  public Stream<Atom> atoms() {
    return terms.keySet().stream().flatMap(List::stream).distinct();
  }

  /** The least or the greatest value, for atoms that are within their ranges and not negative. */
  public double extreme(Function<Atom, Range<Double>> ranges, boolean greatest) {
    double sum = 0;
    for (Map.Entry<List<Atom>, Double> term : terms.entrySet()) {
      boolean upper = greatest == (term.getValue() > 0);
      double product =
          term.getKey().stream()
              .map(ranges)
              .mapToDouble(
                  range -> Math.max(0, upper ? range.upperEndpoint() : range.lowerEndpoint()))
              .reduce(term.getValue(), (a, b) -> a * b);
      sum += Double.isNaN(product) ? 0 : product;
    }
    return sum;
  }
}
