package org.dxter.internal.core.graph;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** A dataflow graph: its results and all that they need. Equal graphs are duplicates. */
public record Graph(List<Node> results) {
  public Graph {
    results = List.copyOf(results);
  }

  /** The nodes outside loop bodies, each after its inputs. */
  public List<Node> nodes() {
    Set<Node> seen = new LinkedHashSet<>();
    results.forEach(result -> visit(result, seen));
    return List.copyOf(seen);
  }

  public <T extends Node> List<T> nodes(Class<T> sort) {
    return nodes().stream().filter(sort::isInstance).map(sort::cast).toList();
  }

  private static void visit(Node node, Set<Node> seen) {
    if (!seen.contains(node)) {
      for (Node input : node.inputs()) {
        visit(input, seen);
      }
      seen.add(node);
    }
  }

  /** The graph in which each node, given its new inputs, has been replaced. */
  public Graph rebuild(BiFunction<Node, List<Node>, Node> change) {
    Map<Node, Node> changed = new HashMap<>();
    for (Node node : nodes()) {
      changed.put(node, change.apply(node, node.inputs().stream().map(changed::get).toList()));
    }
    return new Graph(results.stream().map(changed::get).toList());
  }

  /** The graph with one node replaced by another of the same type. */
  public Graph replace(Node old, Node replacement) {
    return rebuild((node, inputs) -> node.equals(old) ? replacement : node.on(inputs));
  }
}
