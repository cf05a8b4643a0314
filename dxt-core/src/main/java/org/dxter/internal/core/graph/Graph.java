package org.dxter.internal.core.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
    Set<Node> seen = new HashSet<>(128);
    List<Node> nodes = new ArrayList<>();
    results.forEach(result -> visit(result, seen, nodes));
    return nodes;
  }

  public <T extends Node> List<T> nodes(Class<T> sort) {
    List<T> nodes = new ArrayList<>();
    for (Node node : nodes()) {
      if (sort.isInstance(node)) {
        nodes.add(sort.cast(node));
      }
    }
    return nodes;
  }

  private static void visit(Node node, Set<Node> seen, List<Node> nodes) {
    if (seen.add(node)) {
      for (Node input : node.inputs()) {
        visit(input, seen, nodes);
      }
      nodes.add(node);
    }
  }

  /** The graph in which each node, given its new inputs, has been replaced. */
  public Graph rebuild(BiFunction<Node, List<Node>, Node> change) {
    Map<Node, Node> changed = new HashMap<>(128);
    return new Graph(rebuild(results, change, changed));
  }

  private static List<Node> rebuild(
      List<Node> nodes, BiFunction<Node, List<Node>, Node> change, Map<Node, Node> changed) {
    List<Node> rebuilt = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      Node known = changed.get(node);
      if (known == null) {
        known = change.apply(node, rebuild(node.inputs(), change, changed));
        changed.put(node, known);
      }
      rebuilt.add(known);
    }
    return rebuilt;
  }

  /** The graph with some nodes replaced by others of the same types. */
  public Graph replace(Map<Node, Node> replacements) {
    return rebuild(
        (node, inputs) -> {
          Node replacement = replacements.get(node);
          return replacement != null ? replacement : node.on(inputs);
        });
  }
}
