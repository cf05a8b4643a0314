package org.dxter.internal.api.explain;

import com.google.common.collect.ImmutableMap;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Captions;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.jgrapht.graph.AsSubgraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DirectedMultigraph;
import org.jgrapht.nio.Attribute;
import org.jgrapht.nio.DefaultAttribute;
import org.jgrapht.nio.dot.DOTExporter;
import org.jgrapht.nio.dot.DOTSubgraph;

/** An implementation in Graphviz's language, with the body of each loop in a cluster. */
public final class Dot {
  private final DirectedMultigraph<String, DefaultEdge> steps =
      new DirectedMultigraph<>(DefaultEdge.class);
  private final Map<String, Map<String, Attribute>> looks = new HashMap<>();
  private final Map<String, DOTSubgraph<String, DefaultEdge>> clusters = new LinkedHashMap<>();

  private Dot() {}

  public static String of(Generated generated) {
    Dot dot = new Dot();
    Graph graph = generated.best().graph();
    dot.add(graph, Captions.of(generated.seed(), graph), "n");
    DOTExporter<String, DefaultEdge> exporter = new DOTExporter<>(id -> id);
    exporter.setGraphIdProvider(() -> "\"" + generated.seed().name() + "\"");
    exporter.setVertexAttributeProvider(dot.looks::get);
    exporter.setSubgraphProvider(() -> dot.clusters);
    StringWriter text = new StringWriter();
    exporter.exportGraph(dot.steps, text);
    return text.toString();
  }

  /** Returns the vertices of the graph's own steps. */
  private Set<String> add(Graph graph, Captions captions, String prefix) {
    List<Node> shown = Frame.shown(graph);
    Set<String> own = new LinkedHashSet<>();
    for (Node node : shown) {
      String id = prefix + shown.indexOf(node);
      own.add(id);
      steps.addVertex(id);
      looks.put(id, attributes(String.join("\\n", Drawing.label(node, captions))));
      Drawing.sources(node, shown)
          .forEach(source -> steps.addEdge(prefix + shown.indexOf(source), id));
      if (node instanceof Loop loop) {
        Set<String> body = add(loop.body(), captions.inside(loop), id + "_");
        clusters.put(
            "cluster_" + id,
            new DOTSubgraph<>(
                new AsSubgraph<>(steps, body),
                Map.of("label", DefaultAttribute.createAttribute(captions.title(loop))),
                Map.of(),
                true,
                false));
      }
    }
    return own;
  }

  private static Map<String, Attribute> attributes(String label) {
    return ImmutableMap.of(
        "label", DefaultAttribute.createAttribute(label),
        "shape", DefaultAttribute.createAttribute("box"),
        "fontname", DefaultAttribute.createAttribute("monospace"));
  }
}
