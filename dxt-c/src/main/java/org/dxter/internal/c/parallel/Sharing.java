package org.dxter.internal.c.parallel;

import java.util.List;
import org.dxter.internal.c.flow.Accumulation;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Variable;

/** How the threads of a loop deal with a location that it writes. */
public sealed interface Sharing {
  /** No two iterations touch one element. */
  record Shared() implements Sharing {}

  /**
   * Each thread has a copy.
   *
   * @param first whether the copies start as the original
   * @param last whether the original gets what the last iteration writes
   */
  record Private(Variable variable, boolean first, boolean last) implements Sharing {
    /** As OpenMP names them. */
    List<String> clauses() {
      if (first && last) {
        return List.of("firstprivate", "lastprivate");
      }
      return List.of(first ? "firstprivate" : last ? "lastprivate" : "private");
    }
  }

  /**
   * Each thread accumulates on its own.
   *
   * @param item a variable or a section, as OpenMP spells it
   */
  record Reduction(Accumulation accumulation, String item) implements Sharing {}

  /**
   * Each thread accumulates into a copy of the one element or structure that a pointer leads to.
   */
  record Indirect(Accumulation accumulation, Variable pointer) implements Sharing {}

  /** An {@link Inspection} must show that the iterations have different parts of it. */
  record Inspected() implements Sharing {}

  /** The number of an iteration tells the value. */
  record Linear(Variable variable, String step) implements Sharing {}

  /** Each of these statements updates it at once. */
  record Atomic(List<Span> statements) implements Sharing {}
}
