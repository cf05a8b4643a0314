package org.dxter.internal.c.algebra;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.c.nest.Access;
import org.dxter.internal.c.nest.IterationDomain;
import org.dxter.internal.c.nest.NestDependences;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/** The iterations of a statement as a box, perhaps cut along one diagonal. */
record Shape(Map<Atom, Range> ranges, Optional<Cut> cut) {
  /** One counter is at least as far along its range as another, or strictly further. */
  record Cut(Atom further, Atom nearer, boolean strict) {
    boolean joins(Atom a, Atom b) {
      return Set.of(further, nearer).equals(ImmutableSet.of(a, b));
    }
  }

  /** Stands for the counter of an axis of length one. */
  static final Atom NONE = Atom.counter("");

  /** Guesses shapes from the bounds of the loops, and takes the first that isl confirms. */
  static Optional<Shape> of(IterationDomain domain, NestDependences dependences) {
    Map<Atom, Range> box = Maps.toMap(domain.counters(), counter -> domain.hull(counter.poly()));
    List<Shape> guesses = new ArrayList<>(List.of(new Shape(box, Optional.empty())));
    // One counter may start from 1 and the other from 0.
    for (int shift : List.of(0, 1, -1)) {
      for (List<Atom> pair :
          Lists.cartesianProduct(List.of(domain.counters(), domain.counters()))) {
        Optional<Range> both =
            guesses.get(0).range(pair.get(0)).union(guesses.get(0).range(pair.get(1)).plus(shift));
        for (boolean strict :
            both.isEmpty() || pair.get(0).equals(pair.get(1))
                ? List.<Boolean>of()
                : List.of(false, true)) {
          guesses.add(
              cut(
                  box,
                  new Cut(pair.get(0), pair.get(1), strict),
                  both.get(),
                  both.get().plus(-shift)));
        }
      }
    }
    return guesses.stream()
        .filter(guess -> dependences.equivalent(domain.condition(), guess.condition()))
        .findFirst();
  }

  private static Shape cut(Map<Atom, Range> box, Cut cut, Range further, Range nearer) {
    Map<Atom, Range> ranges = new LinkedHashMap<>(box);
    ranges.put(cut.further(), further);
    ranges.put(cut.nearer(), nearer);
    return new Shape(ranges, Optional.of(cut));
  }

  Range range(Atom counter) {
    return ranges.getOrDefault(counter, new Range(Poly.ZERO, Poly.ZERO));
  }

  private Poly progress(Atom counter) {
    return counter.poly().minus(range(counter).low());
  }

  private Condition condition() {
    return Condition.all(
        Stream.concat(
            ranges.keySet().stream().map(counter -> range(counter).contains(counter.poly())),
            cut.stream()
                .map(
                    each ->
                        Condition.atLeast(
                            progress(each.further()),
                            progress(each.nearer()).plus(each.strict() ? 1 : 0)))));
  }

  /** The same iterations: a triangle without its diagonal is a whole triangle, one smaller. */
  Shape tight() {
    if (cut.filter(Cut::strict).isEmpty()) {
      return this;
    }
    Range further = range(cut.get().further());
    Range nearer = range(cut.get().nearer());
    return cut(
        ranges,
        new Cut(cut.get().further(), cut.get().nearer(), false),
        new Range(further.low().plus(1), further.high()),
        new Range(nearer.low(), nearer.high().plus(-1)));
  }

  View view(Access access, Atom row, Atom column) {
    Function<Function<Range, Poly>, Access> corner =
        end ->
            access.map(at -> at.map(atom -> atom.counter() ? end.apply(range(atom)) : atom.poly()));
    Function<Atom, Poly> step =
        counter -> range(counter).length().equals(Poly.ONE) ? Poly.ONE : access.step(counter);
    return new View(
        corner.apply(Range::low),
        corner.apply(Range::high),
        range(row).length(),
        step.apply(row),
        range(column).length(),
        step.apply(column));
  }

  /** With its counters in the order of its coordinates. */
  View view(Access access) {
    return view(access, row(access), column(access));
  }

  static Atom row(Access access) {
    return access.counters().stream().findFirst().orElse(NONE);
  }

  static Atom column(Access access) {
    return access.counters().stream().skip(1).findFirst().orElse(NONE);
  }

  /** A view, which is a triangle if the cut runs between its two counters. */
  MatrixFactor factor(Access access, Atom row, Atom column) {
    View view = view(access, row, column);
    return cut.filter(each -> each.joins(row, column))
        .map(
            each ->
                new MatrixFactor(
                    view,
                    each.strict() ? MatrixFactor.Form.STRICT : MatrixFactor.Form.TRIANGULAR,
                    each.further().equals(row),
                    false))
        .orElse(MatrixFactor.of(view, MatrixFactor.Form.GENERAL));
  }
}
