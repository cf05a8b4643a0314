package org.dxter.internal.c.sets;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Random sets in a small square are compared with their points. */
class IntSetTest {
  private static final Atom X = Atom.counter("x");
  private static final Atom Y = Atom.counter("y");
  private static final List<Long> SIDE = List.of(-2L, -1L, 0L, 1L, 2L);
  private static final List<List<Long>> SQUARE = Lists.cartesianProduct(SIDE, SIDE);
  private static final Condition IN_SQUARE =
      Condition.all(
          Stream.of(X.poly(), Y.poly())
              .map(each -> Condition.noneNegative(List.of(each.plus(2), Poly.of(2).minus(each)))));
  private static final int ROUNDS = 25;

  private final Random random = new Random(27);
  private final IntSets sets = new IntSets();

  @AfterEach
  void close() {
    sets.close();
  }

  private Condition halfPlane() {
    return Condition.atLeast(
        X.poly().times(random.nextInt(-3, 4)).plus(Y.poly().times(random.nextInt(-3, 4))),
        Poly.of(random.nextInt(-3, 4)));
  }

  private Condition draw() {
    return IN_SQUARE.and(Condition.either(halfPlane(), halfPlane(), halfPlane().and(halfPlane())));
  }

  private static Set<List<Long>> where(Predicate<List<Long>> test) {
    return SQUARE.stream().filter(test).collect(toSet());
  }

  private static Set<List<Long>> points(Condition condition) {
    return where(
        at ->
            condition
                .map(value -> value.map(atom -> Poly.of(at.get(atom.equals(X) ? 0 : 1))))
                .is(true));
  }

  private static Set<List<Long>> points(IntSet set) {
    return where(
        at ->
            !set.and(Condition.equal(List.of(X.poly(), Y.poly()), Lists.transform(at, Poly::of)))
                .isEmpty());
  }

  @Test
  void booleanOperationsAreThoseOfThePoints() {
    for (int round = 0; round < ROUNDS; round++) {
      Condition a = draw();
      Condition b = draw();
      IntSet first = sets.of(a);
      IntSet second = sets.of(b);
      assertThat(points(first.and(second))).isEqualTo(Sets.intersection(points(a), points(b)));
      assertThat(points(first.or(second))).isEqualTo(Sets.union(points(a), points(b)));
      assertThat(points(first.not())).isEqualTo(points(a.not()));
      assertThat(first.isWithin(second)).isEqualTo(points(b).containsAll(points(a)));
      assertThat(points(first.given(second).and(second))).isEqualTo(points(a.and(b)));
    }
  }

  @Test
  void quantifiersAndSubstitutionsAreExact() {
    for (int round = 0; round < ROUNDS; round++) {
      Condition condition = draw();
      Set<List<Long>> points = points(condition);
      IntSet set = sets.of(condition);
      assertThat(points(set.forSome(List.of(Y)::equals)))
          .isEqualTo(
              where(at -> SIDE.stream().anyMatch(y -> points.contains(List.of(at.get(0), y)))));
      assertThat(points(set.or(sets.of(IN_SQUARE.not())).forAll(List.of(Y)::equals)))
          .isEqualTo(
              where(at -> SIDE.stream().allMatch(y -> points.contains(List.of(at.get(0), y)))));
      assertThat(points(set.at(atom -> atom.equals(X) ? Y.poly() : X.poly().times(2).plus(1))))
          .isEqualTo(where(at -> points.contains(List.of(at.get(1), 2 * at.get(0) + 1))));
    }
  }

  @Test
  void extremesAndBoundsHoldAllPoints() {
    Comparator<Iterable<Long>> order = Comparators.lexicographical(Comparator.<Long>naturalOrder());
    for (int round = 0; round < ROUNDS; round++) {
      Condition condition = draw();
      Set<List<Long>> points = points(condition);
      IntSet set = sets.of(condition);
      assertThat(points(Condition.any(set.pieces().stream().map(Polyhedron::condition))))
          .isEqualTo(points);
      if (!points.isEmpty()) {
        assertThat(points(set.first(List.of(X, Y))))
            .containsExactly(Collections.min(points, order));
        assertThat(points(set.last(List.of(X, Y)))).containsExactly(Collections.max(points, order));
        assertThat(points(set.hull())).containsAll(points);
        assertThat(points)
            .map(at -> (double) (at.get(0) - at.get(1)))
            .allMatch(set.range(X.poly().minus(Y.poly()))::contains);
      }
    }
  }

  @Test
  void aDefinedAtomStandsForItsValue() {
    Condition half =
        Condition.noneNegative(
            List.of(X.poly().minus(Y.poly().times(2)), Y.poly().times(2).plus(1).minus(X.poly())));
    try (IntSets halving =
        new IntSets(atom -> atom.equals(Y) ? Optional.of(half) : Optional.empty())) {
      IntSet even = halving.of(Condition.equal(X.poly(), Y.poly().times(2)));
      assertThat(even.atoms()).containsExactly(X);
      assertThat(SIDE)
          .filteredOn(x -> !even.and(Condition.equal(X.poly(), Poly.of(x))).isEmpty())
          .containsExactly(-2L, 0L, 2L);
    }
  }

  @Test
  void aSetPastTheLimitsMayHavePoints() {
    Condition never = Condition.always().not();
    Condition manyPieces =
        Condition.all(
            IntStream.range(0, 7)
                .mapToObj(at -> Condition.equal(Atom.counter("p" + at).poly(), Poly.ZERO).not()));
    assertThat(sets.mayHavePoints(() -> sets.of(manyPieces).and(never))).isTrue();
    assertThat(sets.mayHavePoints(() -> sets.of(never))).isFalse();
  }
}
