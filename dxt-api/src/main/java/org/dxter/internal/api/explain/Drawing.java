package org.dxter.internal.api.explain;

import static com.google.common.html.HtmlEscapers.htmlEscaper;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.dxter.internal.codegen.print.Captions;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Draws a graph, with data flowing down. */
public final class Drawing {
  /** The width of a character in the page's 12px monospace font. */
  private static final double CHARACTER = 7.3;

  private static final int LINE = 15;
  private static final int COLUMNS = 30;

  static {
    LayoutMetaDataService.getInstance()
        .registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
  }

  private Drawing() {}

  /** The drawn nodes that a node reads. */
  static List<Node> sources(Node node, List<Node> shown) {
    return node.inputs().stream()
        .map(Node::version)
        .map(Node::step)
        .filter(shown::contains)
        .distinct()
        .toList();
  }

  /** The title, and the formula broken at spaces. */
  static List<String> label(Node node, Captions captions) {
    List<String> lines = new ArrayList<>(List.of(captions.title(node)));
    Pattern.compile("\\S.{0," + COLUMNS + "}(?=$| [-+] )|\\S.{0," + COLUMNS + "}(?= )|\\S+")
        .matcher(captions.formula(node))
        .results()
        .forEach(line -> lines.add(line.group()));
    return lines;
  }

  /** ELK keeps its options in tables that threads cannot share. */
  public static synchronized String svg(Frame frame) {
    List<Node> shown = Frame.shown(frame.graph());
    ElkNode root = ElkGraphUtil.createGraph();
    root.setProperty(CoreOptions.DIRECTION, Direction.DOWN);
    root.setProperty(CoreOptions.SPACING_NODE_NODE, 12.0);
    root.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 16.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 9.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 5.0);
    root.setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
    Map<Node, ElkNode> boxes = new LinkedHashMap<>();
    for (Node node : shown) {
      List<String> label = label(node, frame.captions());
      ElkNode box = ElkGraphUtil.createNode(root);
      box.setDimensions(
          12 + CHARACTER * label.stream().mapToInt(String::length).max().orElseThrow(),
          8 + LINE * label.size());
      boxes.put(node, box);
      sources(node, shown).forEach(source -> ElkGraphUtil.createSimpleEdge(boxes.get(source), box));
    }
    new LayeredLayoutProvider().layout(root, new NullElkProgressMonitor());
    StringBuilder svg =
        new StringBuilder(
            "<svg class=\"graph\" viewBox=\"0 0 %1$s %2$s\" style=\"--width:%1$spx\">"
                .formatted(Math.round(root.getWidth()), Math.round(root.getHeight())));
    root.getContainedEdges().forEach(edge -> svg.append(line(edge)));
    boxes.forEach((node, box) -> svg.append(box(node, box, frame)));
    return svg + "</svg>";
  }

  private static String line(ElkEdge edge) {
    ElkEdgeSection route = edge.getSections().get(0);
    return route.getBendPoints().stream()
        .map(bend -> point(bend.getX(), bend.getY()))
        .collect(
            joining(
                "",
                "<polyline points=\"" + point(route.getStartX(), route.getStartY()),
                point(route.getEndX(), route.getEndY()) + "\"/>"));
  }

  private static String point(double x, double y) {
    return Math.round(x) + "," + Math.round(y) + " ";
  }

  private static String box(Node node, ElkNode box, Frame frame) {
    String sort =
        node instanceof Loop
            ? "loop"
            : node instanceof Call call
                ? Ascii.toLowerCase(call.operation().role().name())
                : "operand";
    StringBuilder out =
        new StringBuilder(
            "<g class=\"%s%s\" transform=\"translate(%s)\" data-formula=\"%s\"><rect rx=\"4\" width=\"%s\" height=\"%s\"/>"
                .formatted(
                    sort,
                    frame.made().contains(node) ? " made" : "",
                    point(box.getX(), box.getY()),
                    htmlEscaper().escape(frame.captions().formula(node)),
                    Math.round(box.getWidth()),
                    Math.round(box.getHeight())));
    int y = 1;
    for (String line : label(node, frame.captions())) {
      y += LINE;
      out.append("<text x=\"6\" y=\"%s\">%s</text>".formatted(y, htmlEscaper().escape(line)));
    }
    return out + "</g>";
  }
}
