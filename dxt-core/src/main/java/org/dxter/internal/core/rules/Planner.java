package org.dxter.internal.core.rules;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.core.graph.Graph;

/** Solves exactly a subproblem that rewriting would only solve by enumeration. */
public interface Planner {
  /** Empty if the graph has no solution. */
  Optional<Derived> plan(Graph graph);

  /** The least that planning will add to the cost, however the graph's interfaces are refined. */
  double bound(Graph graph);

  /** A planner serves one set of sizes, so it may remember its solutions. Threads share it. */
  interface Factory {
    Planner create(Typing typing, ToDoubleFunction<Typing.Signature> cost);
  }
}
