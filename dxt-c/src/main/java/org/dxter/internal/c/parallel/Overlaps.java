package org.dxter.internal.c.parallel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.flow.Address;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Location;
import org.dxter.internal.c.flow.SymbolPrinter;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;

/** Makes sure that what a loop writes under one name it does not touch under another. */
final class Overlaps {
  private static final int MAX_TESTS = 64;

  private final CandidateLoop candidate;
  private final Map<Footprint, Optional<String>> ends = new HashMap<>();

  Overlaps(CandidateLoop candidate) {
    this.candidate = candidate;
  }

  /** The tests for what cannot be proved. Copies must be apart from all else without a test. */
  List<String> tests(Set<Footprint> copied) {
    List<Footprint> all = candidate.footprints();
    List<String> tests = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Footprint one = all.get(i);
      for (int j = 0; j < all.size() && one.has(Trace.Mode.WRITE); j++) {
        Footprint other = all.get(j);
        if (j != i
            && (j > i || !other.has(Trace.Mode.WRITE))
            && candidate.analysis.mayOverlap(one.location(), other.location())) {
          if (copied.contains(one)
              || copied.contains(other)
              || ends(one).isEmpty()
              || ends(other).isEmpty()) {
            throw new Declined(
                "line %d writes %s, which may overlap %s of line %d"
                    .formatted(line(one), candidate.name(one), candidate.name(other), line(other)));
          }
          tests.add(
              "DXT_APART(%s, %s)".formatted(ends(one).orElseThrow(), ends(other).orElseThrow()));
        }
      }
      if (candidate
          .index()
          .filter(
              index -> candidate.analysis.mayOverlap(one.location(), Address.of(index).location()))
          .isPresent()) {
        throw new Declined(
            "%s of line %d may be the loop's index".formatted(candidate.name(one), line(one)));
      }
    }
    if (tests.size() > MAX_TESTS) {
      throw new Declined("it needs more tests for overlap than the limit of " + MAX_TESTS);
    }
    return tests;
  }

  /** That of the first store, or else of the first load. */
  static int line(Footprint footprint) {
    return footprint.accesses().stream()
        .filter(each -> each.mode() == Trace.Mode.WRITE)
        .findFirst()
        .orElse(footprint.accesses().get(0))
        .span()
        .line();
  }

  /** The addresses of the first and the last element that are touched. */
  private Optional<String> ends(Footprint footprint) {
    return ends.computeIfAbsent(
        footprint,
        key ->
            canName(footprint)
                ? Hull.of(candidate, candidate.ever(footprint.touched()), footprint, Set.of())
                    .map(hulls -> end(footprint, hulls, 1) + ", " + end(footprint, hulls, -1))
                : Optional.empty());
  }

  private boolean canName(Footprint footprint) {
    Location location = footprint.location();
    boolean root =
        location.root() instanceof Location.Behind behind
            ? candidate.canSay(behind.pointer())
            : location.variable().filter(candidate::sees).isPresent();
    return root
        && footprint.layout().strides().stream()
            .flatMap(List::stream)
            .flatMap(Poly::atoms)
            .allMatch(candidate::canSay);
  }

  private String end(Footprint footprint, List<Hull> hulls, int sign) {
    SymbolPrinter code = candidate.code();
    List<String> subscripts = new ArrayList<>();
    Iterator<Hull> next = hulls.iterator();
    for (List<Poly> strides : footprint.layout().strides()) {
      List<String> parts = new ArrayList<>();
      for (Poly stride : strides) {
        Hull hull = next.next();
        String bound = hull.bound(sign, code);
        // A stride that is only read may be negative.
        String scaled = "(long)%s * (%s)".formatted(code.operand(stride), bound);
        String opposite =
            "(long)%s * (%s)".formatted(code.operand(stride), hull.bound(-sign, code));
        parts.add(
            stride.equals(Poly.ONE)
                ? bound
                : "DXT_%s(%s, %s)".formatted(sign > 0 ? "MIN" : "MAX", scaled, opposite));
      }
      subscripts.add(parts.isEmpty() ? "0" : String.join(" + ", parts));
    }
    return "&" + code.of(footprint.location(), subscripts);
  }
}
