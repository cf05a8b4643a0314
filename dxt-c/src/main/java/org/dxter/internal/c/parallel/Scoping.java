package org.dxter.internal.c.parallel;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.flow.Accumulation;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Variable;

/** Decides for each location that a loop writes how its threads can deal with it. */
final class Scoping {
  private final CandidateLoop candidate;
  private final LoopDependences conflicts;
  private final Assumptions assumptions;
  private final Privatization copies;
  private final boolean exact;

  /** If it is to be exact, no sum of real numbers is reordered. */
  Scoping(CandidateLoop candidate, LoopDependences conflicts, boolean exact) {
    this.exact = exact;
    this.candidate = candidate;
    this.conflicts = conflicts;
    this.assumptions = new Assumptions(candidate);
    this.copies = new Privatization(candidate, conflicts, assumptions);
  }

  private List<Footprint> written() {
    return candidate.footprints().stream().filter(each -> each.has(Trace.Mode.WRITE)).toList();
  }

  Independence decide() {
    Optional<Trace.Obstacle> obstacle =
        candidate.iteration().trace().all(Trace.Obstacle.class).findFirst();
    if (obstacle.isPresent() && !assumptions.exclude(conflicts.obstacles(), Assumptions.MANY)) {
      throw CandidateLoop.obstructed(obstacle.get());
    }
    Map<Footprint, Sharing> sharing = new LinkedHashMap<>();
    written().forEach(each -> sharing.put(each, decide(each)));
    copies.requireInside(sharing);
    // A section has a second version, and so can have its overlaps tested.
    List<String> overlaps =
        new Overlaps(candidate)
            .tests(
                Maps.filterEntries(
                        sharing,
                        each ->
                            each.getKey().location().variable().isPresent()
                                && !(each.getValue() instanceof Sharing.Shared
                                    || each.getValue() instanceof Sharing.Atomic))
                    .keySet());
    return new Independence(
        sharing,
        ImmutableList.copyOf(
            Iterables.concat(
                new Wraparound(candidate).tests(), assumptions.code(), copies.tests(), overlaps)),
        obstacle.isPresent() || copies.needTests(),
        copies.copiedBytes(),
        copies.stackBytes());
  }

  boolean isPlain(Set<Variable> own) {
    return written().stream()
        .allMatch(
            each ->
                conflicts.crowded(each).isEmpty()
                    && (conflicts.any(each).isEmpty()
                        || (each.exposed().isEmpty()
                            && each.location().variable().filter(own::contains).isPresent())));
  }

  private Sharing decide(Footprint footprint) {
    String name = candidate.name(footprint);
    int line = Overlaps.line(footprint);
    if (!candidate.analysis.isOneObject(footprint.location())) {
      throw new Declined(
          "line %d writes %s, through a pointer that may differ or overlap from one iteration to the next"
              .formatted(line, name));
    }
    IntSet crowded = conflicts.crowded(footprint);
    IntSet any = conflicts.any(footprint);
    Optional<String> order = order(footprint);
    Optional<Sharing> found =
        Optional.<Sharing>empty()
            .or(() -> assumptions.excludes(any) ? shared(footprint, crowded) : Optional.empty())
            .or(() -> order.isEmpty() ? copies.reduction(footprint) : Optional.empty())
            .or(() -> copies.linear(footprint))
            .or(() -> copies.privatized(footprint, crowded, false))
            .or(
                () ->
                    assumptions.exclude(any, Assumptions.MANY)
                        ? shared(footprint, crowded)
                        : Optional.empty())
            .or(() -> copies.privatized(footprint, crowded, true))
            .or(() -> order.isEmpty() ? Atomics.of(candidate, footprint) : Optional.empty());
    return found.orElseThrow(
        () ->
            new Declined(
                assumptions.excludes(any)
                    ? "line %d writes %s, of which a subscript runs into another row"
                        .formatted(line, name)
                    : conflicts.explain(footprint)
                        + order.map("; "::concat).orElseGet(() -> copies.hindrance(footprint))));
  }

  /** Why the values of an accumulation must be folded in one after the other. */
  private Optional<String> order(Footprint footprint) {
    Optional<Accumulation> accumulation =
        footprint.update().filter(each -> footprint.location().type() instanceof CType.Real);
    if (accumulation.isEmpty()) {
      return Optional.empty();
    } else if (!accumulation.get().isExtremum()) {
      return accumulation.get().operator() == Operator.MULTIPLY
          ? Optional.of("in another order, the product could overflow or underflow")
          : Optional.of("in another order, the sum would not be exact").filter(each -> exact);
    }
    boolean followed =
        footprint
                .location()
                .variable()
                .filter(each -> each.kind() != Variable.Kind.REGISTER)
                .isPresent()
            && (accumulation.get().kind() != Accumulation.Kind.UNLESS
                || (footprint.location().whole().isPresent()
                    && footprint.coordinates().isEmpty()
                    && candidate.statements(footprint).isPresent()));
    return Optional.of("threads could treat a NaN in this extremum differently")
        .filter(each -> !followed);
  }

  private Optional<Sharing> shared(Footprint footprint, IntSet crowded) {
    IntSet strays = conflicts.strays(footprint, 1);
    IntSet unsafe = strays.and(candidate.precondition()).isEmpty() ? crowded : crowded.or(strays);
    return Optional.<Sharing>of(new Sharing.Shared())
        .filter(each -> assumptions.exclude(unsafe, Assumptions.FEW));
  }
}
