package org.dxter.internal.core.rules;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/** What the engine cannot learn from rule text. A simple domain needs none of it. */
public interface Domain {
  /** The axes that a direction of sweep splits, and whether it starts from their ends. */
  record Partition(List<Integer> axes, boolean backward) {}

  /** The directions that a sweep may name. */
  default Map<String, Partition> partitions() {
    return Map.of();
  }

  /** The type of a block, given its sizes and a digit for each split axis. */
  default Type block(Type whole, List<Integer> axes, String part, List<Size> sizes) {
    return whole.resized(sizes);
  }

  /** Whether a loop's iterations may run in any order, or at once. */
  default boolean independent(Loop loop) {
    return false;
  }

  /** The type that a view gives its first operand. */
  default Type view(String name, Type operand) {
    return operand;
  }

  /** Reads a formula in the domain's notation as a call of one of the interfaces. */
  default Expr notation(Statement.Assign statement, List<Operation> interfaces) {
    return statement.value();
  }

  /** The planners that a phase may name. */
  default Map<String, Planner.Factory> planners() {
    return Map.of();
  }

  /** Why the target cannot run a finished graph, if it cannot. */
  default Optional<String> objection(Graph graph) {
    return Optional.empty();
  }
}
