package org.dxter.internal.dla.derive;

import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a block gets from one value to another in place: it is scaled, multiplied by a triangle on
 * either side, and has terms added.
 *
 * @param sums each is one term or, for a block that equals its mirror image, a term with its image
 */
record Plan(
    Polynomial scale, Optional<Factor> left, Optional<Factor> right, List<Polynomial> sums) {
  /** The plan that adds the fewest terms. */
  static Plan of(Factor storage, Polynomial value, Polynomial goal) {
    List<Plan> plans = new ArrayList<>();
    Polynomial carried = value.where(term -> term.readsOld(storage.block()));
    for (Polynomial from : carried.summands()) {
      goal.summands().forEach(to -> plans.addAll(carrying(storage, from, to)));
    }
    boolean kept = value.isZero() || (carried.isZero() && goal.contains(value));
    plans.add(plain(kept ? Polynomial.ONE : Polynomial.ZERO));
    return plans.stream()
        .map(plan -> plan.adding(paired(storage, goal.minus(plan.carry(value)))))
        .min(Comparator.comparing(plan -> plan.sums().size()))
        .orElseThrow();
  }

  private static Plan plain(Polynomial scale) {
    return new Plan(scale, Optional.empty(), Optional.empty(), List.of());
  }

  /** The ways to make one term of another. */
  private static List<Plan> carrying(Factor storage, Polynomial from, Polynomial to) {
    List<Factor> inner = from.term().factors();
    List<Factor> outer = to.term().factors();
    List<Plan> plans = new ArrayList<>();
    for (int start = 0; start <= 1 && start + inner.size() <= outer.size(); start++) {
      List<Factor> before = outer.subList(0, start);
      List<Factor> after = outer.subList(start + inner.size(), outer.size());
      if (outer.subList(start, start + inner.size()).equals(inner)
          && after.size() <= 1
          && Stream.concat(before.stream(), after.stream())
              .allMatch(each -> each.isTriangular() && storage.isGeneral())) {
        to.over(from)
            .map(x -> new Plan(x, before.stream().findAny(), after.stream().findAny(), List.of()))
            .ifPresent(plans::add);
      }
    }
    return plans;
  }

  static List<Polynomial> paired(Factor storage, Polynomial sum) {
    List<Polynomial> sums = new ArrayList<>();
    Polynomial rest = sum;
    while (!rest.isZero()) {
      Polynomial next = rest.summands().get(0);
      if (storage.structure().isMirrored()) {
        Polynomial image = next.flipped(storage.structure().mirror());
        next = !image.equals(next) && rest.contains(image) ? next.plus(image) : next;
      }
      sums.add(next);
      rest = rest.minus(next);
    }
    return sums;
  }

  Plan adding(List<Polynomial> others) {
    return new Plan(scale, left, right, others);
  }

  Plan scaled() {
    return new Plan(Polynomial.ONE, left, right, sums);
  }

  Plan withoutLeft() {
    return new Plan(scale, Optional.empty(), right, sums);
  }

  Plan withoutRight() {
    return new Plan(scale, left, Optional.empty(), sums);
  }

  /** A value after all but the sums. */
  Polynomial carry(Polynomial value) {
    return scale
        .times(Polynomial.of(left.stream().toList()))
        .times(value)
        .times(Polynomial.of(right.stream().toList()));
  }

  boolean onlyScales() {
    return left.isEmpty() && right.isEmpty() && sums.isEmpty();
  }

  /** The sums, of which those are one task that become possible at the same time. */
  List<Polynomial> tasks() {
    return Multimaps.index(sums, sum -> Pme.needs(sum).isEmpty() ? sum : Pme.needs(sum))
        .asMap()
        .values()
        .stream()
        .map(together -> Polynomial.sum(together.stream()))
        .toList();
  }
}
