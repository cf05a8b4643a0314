package org.dxter.internal.c.dependence;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.sets.IntSets;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random accesses in the nest {@code 0 <= j <= i < n} are compared with running it. */
class DependenceProblemTest {
  private static final Poly I = Atom.counter("i").poly();
  private static final Poly J = Atom.counter("j").poly();
  private static final Poly N = Atom.parameter("n", CType.Integral.LONG).poly();
  private static final Atom ELEMENT = Atom.counter("element");
  private static final Condition DOMAIN =
      Condition.noneNegative(List.of(J, I.minus(J))).and(Condition.less(I, N));

  /** {@code A[a * i + b * j + c * n + d]}. */
  private record Access(int a, int b, int c, int d) {
    static Access draw(Random random) {
      return new Access(
          random.nextInt(-2, 3), random.nextInt(-2, 3), random.nextInt(2), random.nextInt(-2, 3));
    }

    int element(List<Integer> iteration, int n) {
      return a * iteration.get(0) + b * iteration.get(1) + c * n + d;
    }

    IntSet elements(IntSets sets) {
      return sets.of(
          DOMAIN.and(
              Condition.equal(
                  ELEMENT.poly(), I.times(a).plus(J.times(b)).plus(N.times(c)).plus(d))));
    }
  }

  private static Arguments order(
      String name, IterationOrder order, BiPredicate<List<Integer>, List<Integer>> holds) {
    return Arguments.of(Named.of(name, order), holds);
  }

  static Stream<Arguments> orders() {
    Comparator<Iterable<Integer>> time =
        Comparators.lexicographical(Comparator.<Integer>naturalOrder());
    return Stream.of(
        order("any", IterationOrder.ANY, (p, q) -> true),
        order("one row", IterationOrder.same(List.of(I)), (p, q) -> p.get(0).equals(q.get(0))),
        order("carried by i", IterationOrder.carried(List.of(I)), (p, q) -> p.get(0) < q.get(0)),
        order(
            "i descends",
            IterationOrder.carried(List.of(I.times(-1))),
            (p, q) -> p.get(0) > q.get(0)),
        order(
            "first in the text",
            IterationOrder.before(List.of(I, J), true),
            (p, q) -> time.compare(p, q) <= 0),
        order(
            "last in the text",
            IterationOrder.before(List.of(I, J), false),
            (p, q) -> time.compare(p, q) < 0),
        order(
            "wavefront",
            IterationOrder.againstWavefront(I, J),
            (p, q) -> p.get(0) < q.get(0) && p.get(1) > q.get(1)));
  }

  private static List<List<List<Integer>>> pairs(int n) {
    List<List<Integer>> iterations = new ArrayList<>();
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        iterations.add(List.of(i, j));
      }
    }
    return Lists.cartesianProduct(List.of(iterations, iterations));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("orders")
  void theSizesWithADependenceAreExact(
      IterationOrder order, BiPredicate<List<Integer>, List<Integer>> holds) {
    Random random = new Random(27);
    List<Boolean> answers = new ArrayList<>();
    try (IntSets sets = new IntSets()) {
      for (int round = 0; round < 40; round++) {
        Access source = Access.draw(random);
        Access sink = Access.draw(random);
        IntSet found =
            DependenceProblem.of(order, List.of(ELEMENT))
                .dependences(source.elements(sets), sink.elements(sets));
        for (int n : List.of(0, 1, 2, 3, 5)) {
          boolean depends =
              pairs(n).stream()
                  .anyMatch(
                      pair ->
                          holds.test(pair.get(0), pair.get(1))
                              && source.element(pair.get(0), n) == sink.element(pair.get(1), n));
          assertThat(found.and(Condition.equal(N, Poly.of(n))).isEmpty())
              .as("%s and %s at n = %d", source, sink, n)
              .isNotEqualTo(depends);
          answers.add(depends);
        }
      }
    }
    assertThat(answers).contains(true, false);
  }
}
