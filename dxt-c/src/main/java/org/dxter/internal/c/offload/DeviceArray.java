package org.dxter.internal.c.offload;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Location;
import org.dxter.internal.c.parallel.CandidateLoop;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;

/**
 * A location whose elements are copied to the device, where they have one subscript.
 *
 * @param levels the type that each of its subscripts applies to
 */
record DeviceArray(Footprint footprint, List<CType> levels) {
  /** All the elements of an array or behind a pointer. */
  static DeviceArray of(CType type, Footprint footprint) {
    return new DeviceArray(
        footprint,
        Stream.iterate(type, CType::element).limit(footprint.location().path().size()).toList());
  }

  /** The host's name for the element whose subscripts are all zero. */
  String first(CandidateLoop candidate) {
    return part(footprint.location().path().size(), candidate);
  }

  private String part(int steps, CandidateLoop candidate) {
    Location location = footprint.location();
    if (location.root() instanceof Location.Behind behind && !candidate.canSay(behind.pointer())) {
      throw new Declined(
          "it may never use %s, which then need not exist; copy that pointer to a local before the loop"
              .formatted(candidate.name(footprint)));
    }
    return candidate
        .code()
        .of(
            new Location(location.root(), location.path().subList(0, steps), location.type()),
            Collections.nCopies(steps, "0"));
  }

  /** The host's name for what a subscript selects, unless that is one element. */
  private Optional<String> row(int level, CandidateLoop candidate) {
    List<Location.Step> path = footprint.location().path();
    return IntStream.range(0, path.size())
        .filter(i -> path.get(i).equals(Location.SUBSCRIPT))
        .skip(level)
        .limit(1)
        .filter(i -> i + 1 < path.size())
        .mapToObj(i -> part(i + 1, candidate))
        .findFirst();
  }

  /** How many elements a subscript steps over, unless it is one. */
  Optional<String> stride(int level, CandidateLoop candidate) {
    return row(level, candidate)
        .map(each -> "(long)(sizeof %s / (sizeof %s))".formatted(each, first(candidate)));
  }

  /** That those are whole numbers, which they need not be in a packed structure. */
  Stream<String> tests(CandidateLoop candidate) {
    return IntStream.range(0, footprint.location().hasFields() ? levels.size() : 0)
        .boxed()
        .flatMap(level -> row(level, candidate).stream())
        .map(each -> "sizeof %s %% sizeof %s == 0".formatted(each, first(candidate)));
  }
}
