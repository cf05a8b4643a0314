package org.dxter.internal.core.search;

import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;

/** A graph to implement, and the loops around it, which give its costs. */
record Problem(Graph graph, Costs costs) {
  /** The body of one of the graph's loops. */
  Problem inside(Loop loop) {
    return new Problem(loop.body(), costs.inside(loop));
  }

  /** Another graph in the same place. */
  Problem beside(Graph other) {
    return new Problem(other, costs);
  }
}
