package org.dxter.internal.c.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jgrapht.Graph;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.junit.jupiter.api.Test;

class StrongComponentsTest {
  @Test
  void edgesDecideTheOrderAndTheVerticesOwnBreaksTies() {
    Graph<String, DefaultEdge> graph = new DefaultDirectedGraph<>(DefaultEdge.class);
    List.of("e", "d", "c", "b", "a").forEach(graph::addVertex);
    graph.addEdge("b", "d");
    graph.addEdge("d", "b");
    graph.addEdge("b", "e");
    graph.addEdge("c", "c");
    assertThat(StrongComponents.inOrder(graph))
        .containsExactly(List.of("d", "b"), List.of("e"), List.of("c"), List.of("a"));
  }
}
