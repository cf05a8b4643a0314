package org.dxter.internal.core.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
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

  /** What a condition calls the size along each axis. */
  default List<String> axes() {
    return List.of();
  }

  /** The type of a block, given its sizes and a digit for each split axis. */
  default Type block(Type whole, List<Integer> axes, String part, List<Size> sizes) {
    return whole.resized(sizes);
  }

  /** The type of two neighbouring blocks as one. */
  default Type join(Type first, Type second, int axis) {
    List<Size> sizes = new ArrayList<>(first.sizes());
    sizes.set(axis, Sizes.sum(sizes.get(axis), second.sizes().get(axis)));
    return first.resized(sizes);
  }

  /** Whether an expression has only the functions that single numbers have. */
  default boolean isArithmetic(Expr expr) {
    return false;
  }

  /** Whether a loop's iterations may run in any order, or at once. */
  default boolean independent(Loop loop) {
    return false;
  }

  /** The type that a view gives its first operand. */
  default Type view(String name, Type operand) {
    return operand;
  }

  /** A call, or the plainer node that it equals. */
  default Node fold(Call call) {
    return call;
  }

  /** Reads formulas in the domain's notation as calls of interfaces. */
  interface Formulas {
    /** A new target may take a fresh result, where an existing one is updated. */
    Expr read(Statement.Assign statement, boolean newTarget);

    /** Whether a call of an interface sets what it overwrites, whatever that held. */
    default boolean ignoresTarget(Expr.Apply call) {
      return false;
    }

    /** Whether a statement of arithmetic could only be meant for single numbers. */
    default boolean isForNumbers(Statement.Assign statement) {
      return false;
    }

    /** Whether a variable's name is that of a scalar. */
    default boolean isScalarName(String name) {
      return false;
    }
  }

  default Formulas notation(List<Operation> interfaces) {
    return (statement, newTarget) -> statement.value();
  }

  /** The ways to derive one rule from another, by the names that follow {@code also}. */
  default Map<String, UnaryOperator<Declaration.Rewrite>> symmetries() {
    return Map.of();
  }

  /** Every graph that comes of fusing two loops of this one. */
  default List<Derived> fusions(Graph graph, Typing typing) {
    return List.of();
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
