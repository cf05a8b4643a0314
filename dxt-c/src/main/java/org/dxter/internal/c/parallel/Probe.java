package org.dxter.internal.c.parallel;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Address;
import org.dxter.internal.c.flow.Rewriting;
import org.dxter.internal.c.flow.Symbols;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/**
 * The loops and tests that find the least and the greatest address of some accesses. A loop is
 * dropped if the addresses are linear in its counter, since its two ends then bound the others.
 *
 * @param path the loops and tests around the accesses, outermost first
 * @param corners the elements whose addresses are taken at the end of the path
 */
record Probe(List<Step> path, List<Address> corners) {
  private static final int MAX_CORNERS = 16;

  /** A test or, with a counter, a loop that runs from zero to the last while the test holds. */
  record Step(Condition test, Optional<Atom> counter, Poly last) {
    static Step of(Condition test) {
      return new Step(test, Optional.empty(), Poly.ZERO);
    }
  }

  Stream<Poly> values() {
    return Stream.concat(
        corners.stream().flatMap(Address::operands),
        path.stream().flatMap(each -> each.test().values()));
  }

  Probe within(Step step) {
    return new Probe(Lists.asList(step, path.toArray(Step[]::new)), corners);
  }

  List<Step> loops() {
    return path.stream().filter(each -> each.counter().isPresent()).toList();
  }

  /** With a counter at its two ends, and without the tests that depend on it, if that bounds it. */
  Optional<Probe> atEnds(Symbols symbols, Atom counter, Poly first, Poly last) {
    Predicate<Poly> depends =
        value -> value.atoms().anyMatch(atom -> symbols.mentions(atom, counter));
    Predicate<Step> varies = step -> step.test().values().anyMatch(depends);
    boolean linear =
        corners.stream()
            .flatMap(Address::operands)
            .flatMap(each -> each.terms().keySet().stream())
            .allMatch(
                product ->
                    Collections.frequency(product, counter) <= 1
                        && product.stream()
                            .noneMatch(
                                atom -> !atom.equals(counter) && symbols.mentions(atom, counter)));
    List<Address> ends =
        Stream.of(first, last)
            .flatMap(
                end -> corners.stream().map(Rewriting.of(symbols, Map.of(counter, end))::address))
            .distinct()
            .toList();
    return linear && ends.size() <= MAX_CORNERS && loops().stream().noneMatch(varies)
        ? Optional.of(new Probe(path.stream().filter(varies.negate()).toList(), ends))
        : Optional.empty();
  }
}
