package org.dxter.internal.core.rules;

import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.core.graph.Graph;

/** Solves exactly a subproblem that rewriting would only solve by enumeration. */
public interface Planner {
  /** Empty if the graph has no solution. */
  Optional<Derived> plan(Graph graph);

  /**
   * What a planner can say of a graph that still has interfaces.
   *
   * @param bound the least that planning will add to the cost, however they are refined
   * @param dominanceKey equal for graphs to whose bounds the same further choices add the same
   */
  record Estimate(double bound, Optional<List<Object>> dominanceKey) {
    public static final Estimate NOTHING = new Estimate(0, Optional.empty());
  }

  default Estimate estimate(Graph graph) {
    return Estimate.NOTHING;
  }

  /** A planner serves one set of sizes, so it may remember its solutions. Threads share it. */
  interface Factory {
    Planner create(Typing typing, ToDoubleFunction<Typing.Signature> cost);
  }
}
