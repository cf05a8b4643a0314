package org.dxter.internal.core.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dataflow graph: its results and all that they need. Equal graphs are duplicates. */
public final class Graph {
  private final List<Node> results;

  // Found on first use. Threads that race to find it find the same.
  private @Nullable List<Node> nodes;
  private @Nullable List<Node> steps;

  public Graph(List<Node> results) {
    this.results = List.copyOf(results);
  }

  public List<Node> results() {
    return results;
  }

  /** The nodes outside loop bodies, each after its inputs. */
  public List<Node> nodes() {
    List<Node> known = nodes;
    if (known == null) {
      Set<Node> seen = new HashSet<>(128);
      List<Node> found = new ArrayList<>();
      results.forEach(result -> visit(result, seen, found));
      known = List.copyOf(found);
      nodes = known;
    }
    return known;
  }

  /** The graph's {@link Schedule}, which is worked out once. */
  List<Node> steps(Supplier<List<Node>> schedule) {
    List<Node> known = steps;
    if (known == null) {
      known = schedule.get();
      steps = known;
    }
    return known;
  }

  public <T extends Node> List<T> nodes(Class<T> sort) {
    List<T> found = new ArrayList<>();
    for (Node node : nodes()) {
      if (sort.isInstance(node)) {
        found.add(sort.cast(node));
      }
    }
    return found;
  }

  /** The same, with those in the bodies of loops. */
  public <T extends Node> List<T> nested(Class<T> sort) {
    return Stream.concat(
            nodes(sort).stream(),
            nodes(Loop.class).stream().flatMap(loop -> loop.body().nested(sort).stream()))
        .toList();
  }

  private static void visit(Node node, Set<Node> seen, List<Node> nodes) {
    if (seen.add(node)) {
      for (Node input : node.inputs()) {
        visit(input, seen, nodes);
      }
      nodes.add(node);
    }
  }

  /** Whether any step but this one reads a value, directly or through a view. */
  public boolean hasOtherReader(Node value, Node step) {
    return nodes().stream()
        .filter(other -> !other.equals(step) && other.equals(other.version()))
        .flatMap(other -> other.inputs().stream())
        .anyMatch(input -> input.version().equals(value));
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

  @Override
  public boolean equals(Object other) {
    return other instanceof Graph graph && results.equals(graph.results);
  }

  @Override
  public int hashCode() {
    return results.hashCode();
  }
}
