package org.dxter.internal.core.search;

import java.util.List;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Rule;

/** A graph of primitives, its cost, and the rules that made it. */
public record Solution(Graph graph, double cost, List<Line> derivation) {
  /** A step of a derivation. The steps in a loop's body follow the one that made the loop. */
  public record Line(int depth, String rule, String detail) {
    Line deeper() {
      return new Line(depth + 1, rule, detail);
    }

    @Override
    public String toString() {
      return "  ".repeat(depth) + Rule.title(rule, detail);
    }
  }
}
