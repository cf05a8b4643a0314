package org.dxter.internal.api.explain;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.codegen.print.Captions;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.search.DerivationNode;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * One rewrite of a derivation, with the graph that it leaves.
 *
 * @param place the loops around the graph, outermost first
 * @param site the step that was rewritten, if it was one
 * @param made the nodes that the graph before did not have
 */
public record Frame(
    List<String> place,
    List<Derived.Step> steps,
    Optional<String> site,
    Graph graph,
    Captions captions,
    Set<Node> made) {
  /**
   * The frames of a derivation node, and then those of its loops' bodies. The first shows its
   * start.
   */
  static List<Frame> of(DerivationNode derivation, Captions captions, List<String> place) {
    List<Frame> frames = new ArrayList<>();
    for (Derived stage : derivation.stages()) {
      Captions now = captions.on(stage.graph());
      Optional<Frame> last =
          frames.isEmpty() ? Optional.empty() : Optional.of(Lists.reverse(frames).get(0));
      List<Derived.Step> steps =
          stage
              .steps()
              .subList(
                  stage.previous().map(each -> each.steps().size()).orElse(0),
                  stage.steps().size());
      Optional<String> site =
          steps.stream()
              .findFirst()
              .flatMap(Derived.Step::match)
              .flatMap(match -> last.map(frame -> frame.captions.formula(match.root())));
      frames.add(
          new Frame(
              place,
              steps,
              site,
              stage.graph(),
              now,
              last.map(frame -> frame.lacks(stage.graph(), now)).orElse(Set.of())));
    }
    Captions finished = Lists.reverse(frames).get(0).captions;
    derivation
        .bodies()
        .forEach(
            (loop, body) ->
                frames.addAll(
                    of(
                        body,
                        finished.inside(loop),
                        ImmutableList.<String>builder()
                            .addAll(place)
                            .add(finished.title(loop))
                            .build())));
    return frames;
  }

  /** The operands and the steps: all that is drawn. */
  static List<Node> shown(Graph graph) {
    return graph.nodes().stream()
        .filter(
            node ->
                node instanceof Loop
                    || (node.equals(node.version())
                        && node.equals(node.step())
                        && !Matrices.isScalar(node.type())))
        .toList();
  }

  /** A rewrite renews every node after it too, so nodes are told apart by what they say. */
  private Set<Node> lacks(Graph next, Captions said) {
    Multiset<String> old =
        HashMultiset.create(Lists.transform(shown(graph), node -> text(node, captions)));
    Set<Node> unchanged = Sets.intersection(Set.copyOf(shown(graph)), Set.copyOf(shown(next)));
    unchanged.forEach(node -> old.remove(text(node, captions)));
    Set<Node> made = new HashSet<>(Sets.difference(Set.copyOf(shown(next)), unchanged));
    shown(next).stream()
        .filter(made::contains)
        .filter(node -> old.remove(text(node, said)))
        .toList()
        .forEach(made::remove);
    return made;
  }

  private static String text(Node node, Captions captions) {
    // Temporaries are numbered afresh in each graph.
    return captions.title(node) + captions.formula(node).replaceAll("\\bZ_v\\d+", "Z");
  }

  /** The steps that were made, but for mere requests. */
  public List<String> formulas() {
    List<String> lines = new ArrayList<>();
    for (Node node : shown(graph)) {
      if (made.contains(node) && !(node instanceof Call call && call.isRequest())) {
        lines.add(captions.title(node) + ":  " + captions.formula(node));
      }
    }
    return lines;
  }

  /** The rule, or what a planner did. */
  public String title() {
    if (steps.size() == 1) {
      return steps.get(0).toString();
    }
    return made.isEmpty() && steps.isEmpty() ? "start" : "plan " + steps.size() + " moves";
  }
}
