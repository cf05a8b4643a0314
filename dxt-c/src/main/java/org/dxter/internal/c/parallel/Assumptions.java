package org.dxter.internal.c.parallel;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Symbol;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.sets.Polyhedron;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/**
 * What is to be tested before a loop runs in parallel. A test is only taken on if it leaves room
 * for long loops, since any loop is free of conflicts that is short enough.
 */
final class Assumptions {
  static final long MANY = 100_000;
  static final long FEW = 4;
  private static final int MAX_ALTERNATIVES = 4;

  private final CandidateLoop candidate;
  private final IntSet running;
  private IntSet safe;

  Assumptions(CandidateLoop candidate) {
    this.candidate = candidate;
    this.safe = candidate.sets.all();
    this.running = candidate.sets.of(Condition.atLeast(candidate.trips(), Poly.ONE));
  }

  /**
   * Where this loop has so many iterations, and the loops within have a few, as far as they can.
   */
  IntSet roomy(long iterations) {
    IntSet roomy = candidate.sets.all();
    List<Condition> wishes =
        new ArrayList<>(List.of(Condition.atLeast(candidate.trips(), Poly.of(iterations))));
    candidate
        .function()
        .of(candidate.loop())
        .count()
        .trips()
        .forEach(each -> wishes.add(Condition.atLeast(each, Poly.of(FEW))));
    for (Condition each : wishes) {
      roomy = roomy.and(each).isEmpty() ? roomy : roomy.and(each);
    }
    return roomy;
  }

  /** Whether what is assumed so far rules a conflict out. */
  boolean excludes(IntSet conflict) {
    return conflict.and(safe).isEmpty();
  }

  /**
   * Rules out sizes that no caller means, for which a size is zero or less, and says whether it
   * did.
   */
  boolean excludeUnlikely(IntSet sizes) {
    Condition positive =
        Condition.all(sizes.atoms().map(each -> Condition.atLeast(each.poly(), Poly.ONE)));
    return sizes.and(positive).isEmpty() && exclude(sizes, MANY);
  }

  /** Rules a conflict out if that leaves room for so many iterations, and says whether it did. */
  boolean exclude(IntSet conflict, long iterations) {
    if (excludes(conflict)) {
      return true;
    }
    IntSet rest =
        safe.minus(
            conflict
                .forSome(product -> !product.stream().allMatch(candidate::canSay))
                .withoutStrides());
    IntSet known = candidate.precondition().and(running);
    boolean proved = !known.isEmpty() && known.isWithin(rest);
    IntSet wanted = proved ? known : roomy(iterations);
    IntSet chosen = candidate.sets.none();
    for (Polyhedron piece :
        Iterables.limit(
            Iterables.filter(rest.pieces(), each -> !wanted.and(each.condition()).isEmpty()),
            MAX_ALTERNATIVES)) {
      IntSet wide = widened(piece, rest);
      chosen = wide.isWithin(rest) ? chosen.or(wide) : chosen;
    }
    boolean possible =
        !chosen.and(known).and(Condition.atLeast(candidate.trips(), Poly.of(2))).isEmpty();
    safe = possible ? chosen : safe;
    return possible;
  }

  /** With each constraint dropped that is not needed to stay within a set. */
  private IntSet widened(Polyhedron piece, IntSet within) {
    List<Poly> kept = new ArrayList<>(piece.inequalities());
    for (Poly each : piece.inequalities()) {
      kept.remove(each);
      if (!candidate.sets.of(Condition.noneNegative(kept)).isWithin(within)) {
        kept.add(each);
      }
    }
    return candidate.sets.of(Condition.noneNegative(kept));
  }

  /** The tests, as operands of {@code &&}. */
  List<String> code() {
    if (safe.isAll()) {
      return List.of();
    }
    List<List<String>> ways =
        safe.pieces().stream()
            .filter(each -> candidate.sets.of(each.condition()).isWithin(safe))
            .map(
                each ->
                    candidate
                        .code()
                        .of(new Polyhedron(each.zero(), each.filter(this::canFail).notNegative())))
            .toList();
    candidate.sets.require(!ways.isEmpty());
    Stream<String> tests =
        ways.size() == 1 || ways.contains(List.<String>of())
            ? Collections.min(ways, Comparator.comparing(List::size)).stream()
            : Stream.of(
                ways.stream()
                    .map(
                        each ->
                            each.size() == 1 ? each.get(0) : "(" + String.join(" && ", each) + ")")
                    .collect(joining(" || ", "(", ")")));
    // A huge unsigned offset is a negative one that wraps, which the tests above would pass.
    Stream<String> unsigned =
        safe.atoms()
            .filter(each -> type(each).isUnsigned() && type(each).size().orElse(0) >= Integer.BYTES)
            .map(
                each ->
                    (type(each).size().orElse(0) > Integer.BYTES ? "%s >> 56 == 0" : "(int)%s >= 0")
                        .formatted(candidate.code().of(each)));
    return Stream.concat(unsigned, tests).toList();
  }

  private CType type(Atom atom) {
    return candidate.symbols.meaning(atom) instanceof Symbol.Load load
        ? load.address().location().type()
        : CType.Integral.LONG;
  }

  /** A compiler warns of a bound that no int can pass. */
  private boolean canFail(Poly value) {
    return value.terms().size() != 2
        || value.constant() <= Integer.MAX_VALUE
        || !value
            .atoms()
            .allMatch(
                each ->
                    type(each).equals(CType.Integral.INT)
                        && Math.abs(value.coefficient(each)) == 1);
  }
}
