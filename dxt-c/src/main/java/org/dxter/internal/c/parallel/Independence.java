package org.dxter.internal.c.parallel;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Location;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.tree.Variable;

/**
 * The terms on which the iterations of a loop may run at the same time.
 *
 * @param sharing for each location that is written
 * @param tests C that must hold before the loop
 * @param inspection what must succeed after the tests
 * @param testsCopies whether threads may only have copies if the tests hold
 * @param copiedBytes what each thread has to copy or clear
 * @param stackBytes what its copies take, but for those whose sizes only the compiler knows
 */
public record Independence(
    Map<Footprint, Sharing> sharing,
    List<String> tests,
    Optional<Inspection> inspection,
    boolean testsCopies,
    long copiedBytes,
    long stackBytes) {
  /**
   * Finds them for a device.
   *
   * @param exact whether no sum of real numbers may be reordered
   * @param folded the accumulations for which a kernel has copies, though they are no variables
   * @throws Declined if there are none
   */
  public static Independence of(
      CandidateLoop candidate, boolean exact, Predicate<Footprint> folded) {
    return new Scoping(candidate, new LoopDependences(candidate), exact, folded).decide(false);
  }

  /**
   * Whether threads need no tests but for overlap, and no copies but of these variables and sums.
   */
  public static boolean isPlain(CandidateLoop candidate, Set<Variable> own, Set<Location> reduced) {
    return new Scoping(candidate, new LoopDependences(candidate), false).isPlain(own, reduced);
  }

  /**
   * The values of the sizes for which no access is sure to be out of bounds, and loops are not
   * tiny.
   */
  static IntSet plausible(CandidateLoop candidate) {
    LoopDependences conflicts = new LoopDependences(candidate);
    IntSet sizes = candidate.precondition().and(new Assumptions(candidate).roomy(2));
    for (Footprint each : candidate.footprints()) {
      sizes = each.has(Trace.Mode.WRITE) ? sizes.minus(conflicts.strays(each, 0)) : sizes;
    }
    return sizes.isEmpty() ? candidate.precondition() : sizes;
  }
}
