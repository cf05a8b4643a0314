package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Searches the formulas that identities make of a given one, for the one whose mapping takes the
 * fewest flops. It always goes on from the cheapest that it has found.
 */
final class Rewriting {
  /** A rewrite must save this share, so that a formula stays as it is written unless it pays. */
  private static final double LEAST_GAIN = 0.005;

  /** The search ends after it has gone on from so many formulas in a row in vain. */
  private static final int PATIENCE = 2;

  /** Or when it has priced so many calls. */
  private static final long MOST_EFFORT = 60_000;

  /** A formula, and the identities that led to it. */
  private record Version(MatrixSum sum, List<String> identities) {}

  private record Priced(Version version, double cost) {}

  private final Mapper mapper;
  private final Set<String> used = new LinkedHashSet<>();

  private boolean tempted;

  Rewriting(Mapper mapper) {
    this.mapper = mapper;
  }

  /** The names of the identities that have been applied. */
  List<String> used() {
    return List.copyOf(used);
  }

  /** Whether an identity that is not allowed would have fitted a formula. */
  boolean isTempted() {
    return tempted;
  }

  /** A formula as one factor. */
  Stored value(MatrixSum sum) {
    if (sum.stored().filter(each -> !each.inverse()).isPresent() || sum.sizes().isEmpty()) {
      return mapper.sums().value(sum);
    }
    boolean hermitian = sum.isHermitian();
    Supplier<MatrixSum> compute =
        () -> {
          List<Stored> value = new ArrayList<>();
          BiConsumer<Mapper, MatrixSum> way =
              (each, form) -> value.add(each.sums().value(form, hermitian));
          take(sum, List.of(way));
          return MatrixSum.of(value.get(value.size() - 1));
        };
    return mapper.onceUpToAdjoints("value", sum, compute).stored().orElseThrow();
  }

  /** Leaves a formula in a variable, and returns the form in which it did. */
  MatrixSum assign(Stored target, MatrixSum sum) {
    List<BiConsumer<Mapper, MatrixSum>> ways = new ArrayList<>();
    if (target.is("matrix")
        && sum.isHermitian()
        && !sum.terms().stream().allMatch(Term::isExact)
        && !target.rows().isOne()) {
      ways.add(
          (each, form) -> {
            each.steps()
                .update(Coefficients.ONE, each.sums().value(form, true), Coefficients.ZERO, target);
            each.forget(target.variable());
          });
    }
    ways.add((each, form) -> each.sums().assign(target, form));
    return take(sum, ways);
  }

  /** Takes the cheapest of some ways to compute a formula, on its best form for the first. */
  private MatrixSum take(MatrixSum sum, List<BiConsumer<Mapper, MatrixSum>> ways) {
    Version best = search(sum, ways.get(0));
    List<Consumer<Mapper>> all = new ArrayList<>();
    Lists.reverse(ways).forEach(way -> all.add(each -> way.accept(each, best.sum())));
    if (mapper.algebra().forms().stream().anyMatch(Form::solves)) {
      ways.forEach(way -> all.add(each -> way.accept(each.keepingInverses(), best.sum())));
    }
    List<Double> costs = all.stream().map(way -> all.size() == 1 ? 0 : mapper.trial(way)).toList();
    all.get(costs.indexOf(Collections.min(costs))).accept(mapper);
    used.addAll(best.identities());
    return best.sum();
  }

  private Version search(MatrixSum sum, BiConsumer<Mapper, MatrixSum> way) {
    Version written = new Version(sum, List.of());
    tempted |=
        mapper.algebra().identities().stream()
            .anyMatch(each -> each.written().unstable() && !rewrites(sum, each).isEmpty());
    List<Version> next = rewrites(written);
    if (next.isEmpty()) {
      return written;
    }
    long limit = mapper.memo().effort() + MOST_EFFORT;
    Function<Version, Priced> price =
        version ->
            new Priced(
                version,
                mapper.trial(each -> way.accept(each, version.sum()))
                    * (1 + LEAST_GAIN * version.identities().size()));
    Priced best = price.apply(written);
    Set<MatrixSum> seen = new HashSet<>(Set.of(sum));
    Queue<Priced> open = new PriorityQueue<>(Comparator.comparing(Priced::cost));
    for (int idle = 0; ; next = rewrites(open.remove().version())) {
      next.stream()
          .filter(version -> mapper.memo().effort() < limit && seen.add(version.sum()))
          .forEach(version -> open.add(price.apply(version)));
      if (open.isEmpty()) {
        return best.version();
      } else if (open.element().cost() < best.cost()) {
        best = open.element();
        idle = 0;
      } else if (++idle > PATIENCE || mapper.memo().effort() >= limit) {
        return best.version();
      }
    }
  }

  private List<Version> rewrites(Version version) {
    List<Version> all = new ArrayList<>();
    for (Identity identity : mapper.algebra().identities()) {
      if (!identity.written().unstable()) {
        List<String> names =
            ImmutableList.<String>builder()
                .addAll(version.identities())
                .add(identity.written().name())
                .build();
        rewrites(version.sum(), identity).forEach(sum -> all.add(new Version(sum, names)));
      }
    }
    return all;
  }

  /** An identity holds for the adjoints too. Equal factors are rewritten together. */
  private static List<MatrixSum> rewrites(MatrixSum sum, Identity identity) {
    List<MatrixSum> all = new ArrayList<>(identity.apply(sum));
    identity
        .apply(sum.flipped(Transposition.ADJOINT))
        .forEach(each -> all.add(each.flipped(Transposition.ADJOINT)));
    for (Factor factor :
        sum.terms().stream().flatMap(term -> term.chain().stream()).distinct().toList()) {
      if (factor instanceof Factor.Bracket bracket) {
        for (MatrixSum inner : rewrites(bracket.sum(), identity)) {
          all.add(
              replaced(
                  sum,
                  factor,
                  bracket.shared() ? MatrixSum.of(new Factor.Bracket(inner, true)) : inner));
        }
      } else if (factor instanceof Factor.Inverse inverse) {
        // A matrix that is no longer seen to be Hermitian would get another factorization.
        rewrites(inverse.sum(), identity).stream()
            .filter(inner -> inner.sign() == inverse.sign())
            .forEach(inner -> all.add(replaced(sum, factor, inner.inverse())));
      }
    }
    return all;
  }

  private static MatrixSum replaced(MatrixSum sum, Factor old, MatrixSum instead) {
    Factor adjoint = old.flipped(Transposition.ADJOINT);
    return sum.replaced(
        each ->
            each.equals(old)
                ? instead
                : each.equals(adjoint)
                    ? instead.flipped(Transposition.ADJOINT)
                    : MatrixSum.of(each));
  }
}
