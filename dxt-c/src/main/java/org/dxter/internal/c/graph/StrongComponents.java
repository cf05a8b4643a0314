package org.dxter.internal.c.graph;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Ordering;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.GabowStrongConnectivityInspector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.traverse.TopologicalOrderIterator;

/** Orders a graph that may have cycles, such as one of dependences or of calls. */
public final class StrongComponents {
  private StrongComponents() {}

  /**
   * The strongly connected components, each after all that have edges to it. Where that leaves a
   * choice, and within a component, vertices keep the order in which they were added.
   */
  public static <V, E> List<List<V>> inOrder(Graph<V, E> graph) {
    Ordering<V> added = Ordering.explicit(List.copyOf(graph.vertexSet()));
    Map<V, List<V>> components = new HashMap<>();
    // Each stands as its first vertex. JGraphT's own condensation scans all edges for each.
    Graph<V, DefaultEdge> condensed = new DefaultDirectedGraph<>(DefaultEdge.class);
    for (Set<V> set : new GabowStrongConnectivityInspector<>(graph).stronglyConnectedSets()) {
      List<V> component = added.immutableSortedCopy(set);
      component.forEach(vertex -> components.put(vertex, component));
      condensed.addVertex(component.get(0));
    }
    for (E edge : graph.edgeSet()) {
      V from = requireNonNull(components.get(graph.getEdgeSource(edge))).get(0);
      V to = requireNonNull(components.get(graph.getEdgeTarget(edge))).get(0);
      if (!from.equals(to)) {
        condensed.addEdge(from, to);
      }
    }
    return Streams.stream(new TopologicalOrderIterator<>(condensed, added))
        .map(first -> requireNonNull(components.get(first)))
        .toList();
  }
}
