package org.dxter.internal.core.rules;

import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;

/** Whether the loops that a rule makes may stand. */
final class Legality {
  private Legality() {}

  /** Whether every loop of a nest that has a mode is independent. */
  static boolean isIndependent(Loop loop, Domain domain) {
    return (loop.header().mode().isEmpty() || domain.independent(loop))
        && loop.body().nodes(Loop.class).stream().allMatch(inner -> isIndependent(inner, domain));
  }

  /**
   * Within the layer of the call that it refines, only a loop that makes something smaller is
   * progress.
   */
  static boolean progresses(Loop loop, Call root) {
    if (loop.header().entry() instanceof Entry.Procedure procedure) {
      return !procedure.halves().extent().fits(procedure.halves().block());
    } else if (loop.header().range().isEmpty()
        && loop.header().mode().isEmpty()
        && loop.header().entry().equals(Entry.PLAIN)) {
      return loop.body().nodes(Loop.class).stream().allMatch(inner -> progresses(inner, root));
    }
    return loop.header().range().stream()
        .allMatch(
            range ->
                (!range.cut() && !range.extent().fits(range.block()))
                    || (range.block().isFixed() && !callsAgain(loop, root)));
  }

  /** An unblocked algorithm that does not call itself ends, even on a single entry. */
  private static boolean callsAgain(Loop loop, Call root) {
    return loop.body().nested(Call.class).stream()
        .anyMatch(call -> call.operation().name().equals(root.operation().name()));
  }
}
