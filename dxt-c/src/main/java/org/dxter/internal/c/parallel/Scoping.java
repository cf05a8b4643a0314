package org.dxter.internal.c.parallel;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Variable;

/** Decides for each location that a loop writes how its threads can deal with it. */
final class Scoping {
  private final Site site;
  private final Conflicts conflicts;
  private final Assumptions assumptions;
  private final Copies copies;

  Scoping(Site site, Conflicts conflicts) {
    this.site = site;
    this.conflicts = conflicts;
    this.assumptions = new Assumptions(site);
    this.copies = new Copies(site, conflicts, assumptions);
  }

  private List<Footprint> written() {
    return site.footprints().stream().filter(each -> each.has(Trace.Mode.WRITE)).toList();
  }

  Independence decide() {
    Optional<Trace.Obstacle> obstacle =
        site.iteration().trace().all(Trace.Obstacle.class).findFirst();
    if (obstacle.isPresent() && !assumptions.exclude(conflicts.obstacles(), Assumptions.MANY)) {
      throw Site.obstructed(obstacle.get());
    }
    Map<Footprint, Sharing> sharing = new LinkedHashMap<>();
    written().forEach(each -> sharing.put(each, decide(each)));
    copies.requireInside(sharing);
    // A section has a second version, and so can have its overlaps tested.
    List<String> overlaps =
        new Overlaps(site)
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
        ImmutableList.copyOf(Iterables.concat(assumptions.code(), copies.tests(), overlaps)),
        obstacle.isPresent() || copies.needTests(),
        copies.copiedBytes());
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
    String name = site.name(footprint);
    int line = Overlaps.line(footprint);
    if (!site.analysis.isOneObject(footprint.location())) {
      throw new Declined(
          "line %d writes %s, through a pointer that may differ or overlap from one iteration to the next"
              .formatted(line, name));
    }
    IntSet crowded = conflicts.crowded(footprint);
    IntSet any = conflicts.any(footprint);
    Optional<Sharing> found =
        Optional.<Sharing>empty()
            .or(() -> assumptions.excludes(any) ? shared(footprint, crowded) : Optional.empty())
            .or(() -> copies.reduction(footprint))
            .or(() -> copies.linear(footprint))
            .or(() -> copies.privatized(footprint, crowded, false))
            .or(
                () ->
                    assumptions.exclude(any, Assumptions.MANY)
                        ? shared(footprint, crowded)
                        : Optional.empty())
            .or(() -> copies.privatized(footprint, crowded, true))
            .or(() -> Atomics.of(site, footprint));
    return found.orElseThrow(
        () ->
            new Declined(
                assumptions.excludes(any)
                    ? "line %d writes %s, of which a subscript runs into another row"
                        .formatted(line, name)
                    : conflicts.explain(footprint) + copies.hindrance(footprint)));
  }

  private Optional<Sharing> shared(Footprint footprint, IntSet crowded) {
    IntSet strays = conflicts.strays(footprint, 1);
    IntSet unsafe = strays.and(site.precondition()).isEmpty() ? crowded : crowded.or(strays);
    return Optional.<Sharing>of(new Sharing.Shared())
        .filter(each -> assumptions.exclude(unsafe, Assumptions.FEW));
  }
}
