package org.dxter.internal.core.rules;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;

/** Solves exactly a subproblem that rewriting would only solve by enumeration. */
public interface Planner {
  /** Empty if the graph has no solution. */
  Optional<Derived> plan(Graph graph);

  /** A planner serves one set of sizes, so it may remember its solutions. */
  interface Factory {
    Planner create(Typing typing, ToDoubleFunction<Call> cost);
  }
}
