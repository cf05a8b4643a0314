package org.dxter.internal.c.offload;

import com.google.common.collect.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Count;
import org.dxter.internal.c.flow.Execution;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Location;
import org.dxter.internal.c.flow.Preconditions;
import org.dxter.internal.c.parallel.CandidateLoop;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;

/**
 * The operations of some statements, and the words that they move between host and device. A size
 * that is not known counts as a thousand.
 */
record Intensity(double operations, double words) {
  private static final double TYPICAL_SIZE = 1000;

  private static Range<Double> size(IntSet facts, Atom atom) {
    if (atom.equals(Count.SOME)) {
      return Range.singleton(CandidateLoop.SOME_ITERATIONS);
    }
    Range<Double> range = facts.range(atom.poly());
    return Range.singleton(
        range.upperEndpoint().isInfinite()
            ? Math.max(range.lowerEndpoint(), TYPICAL_SIZE)
            : range.upperEndpoint());
  }

  private static double operations(Count count, IntSet facts) {
    return count.extreme(atom -> size(facts, atom), true);
  }

  /** For statements between which the data stays on the device. */
  static Intensity of(
      List<Stmt> statements, Execution function, Analysis analysis, Preconditions preconditions) {
    double operations = 0;
    Map<Location, Double> words = new HashMap<>();
    for (Stmt statement : statements) {
      IntSet facts = preconditions.of(statement);
      operations += operations(function.of(statement).count(), facts);
      for (Footprint each : analysis.footprints(function.of(statement).trace())) {
        words.merge(each.location(), volume(each, facts), Math::max);
      }
    }
    return new Intensity(
        operations, words.values().stream().mapToDouble(Double::doubleValue).sum());
  }

  private static double volume(Footprint footprint, IntSet facts) {
    if (footprint.coordinates().isEmpty()) {
      return 0;
    }
    IntSet region =
        footprint
            .touched()
            .at(
                atom ->
                    atom.counter()
                        ? atom.poly()
                        : Poly.of(size(facts, atom).upperEndpoint().longValue()));
    return footprint.coordinates().stream()
        .map(each -> region.range(each.poly()))
        .mapToDouble(range -> range.upperEndpoint() - range.lowerEndpoint() + 1)
        .map(length -> Double.isInfinite(length) ? TYPICAL_SIZE : length)
        .reduce(1, (a, b) -> a * b);
  }
}
