package org.dxter.internal.core.search;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Program;

/**
 * A seed cut at its loops and at the steps that compute scalars. No rule reaches across those, so
 * each piece is searched on parameters that stand for what the earlier ones have left.
 *
 * @param results the parameters that stand for the results of the whole
 */
record Outline(List<Piece> pieces, List<Node> results) {
  /** Some steps, and the parameters that stand for their results. */
  private sealed interface Piece {
    List<Node> results();

    List<Problem> problems();

    Solution join(Function<Problem, Solution> solutions);
  }

  private record Run(Sections sections, List<Node> results) implements Piece {
    @Override
    public List<Problem> problems() {
      return sections.problems();
    }

    @Override
    public Solution join(Function<Problem, Solution> solutions) {
      return sections.join(solutions);
    }
  }

  /** The body is searched on the loop's own inputs. */
  private record Repetition(Loop loop, Outline body, List<Node> results) implements Piece {
    @Override
    public List<Problem> problems() {
      return body.problems();
    }

    @Override
    public Solution join(Function<Problem, Solution> solutions) {
      Solution inner = body.join(solutions);
      Map<Node, Node> tunnels = new HashMap<>();
      loop.body()
          .nodes(Node.Parameter.class)
          .forEach(tunnel -> tunnels.put(loop.inputs().get(tunnel.index()), tunnel));
      Loop solved = loop.with(inner.graph().replace(tunnels));
      return new Solution(
          new Graph(Outline.results(solved)),
          inner.cost(),
          ImmutableList.<Solution.Line>builder()
              .add(new Solution.Line(0, "repeat", ""))
              .addAll(Lists.transform(inner.derivation(), Solution.Line::deeper))
              .build());
    }
  }

  /** Finds the sections of every piece. */
  static Outline of(Search search, Program seed, Costs costs) {
    int[] count = {seed.variables().size()};
    return of(search, seed, costs, parameter -> parameter, () -> count[0]++);
  }

  private static Outline of(
      Search search,
      Program seed,
      Costs costs,
      UnaryOperator<Node> parameters,
      Supplier<Integer> indices) {
    Graph graph = seed.graph();
    Map<Node, Node> made = new HashMap<>();
    UnaryOperator<Node> standIn =
        value ->
            value.home() instanceof Node.Parameter
                ? parameters.apply(value.home())
                : made.computeIfAbsent(
                    value.home(), home -> new Node.Parameter(indices.get(), "", home.type()));
    List<Node> results = graph.results().stream().map(standIn).toList();
    if (Schedule.of(graph).stream().noneMatch(Outline::standsAlone)) {
      return new Outline(List.of(new Run(Sections.of(search, seed, costs), results)), results);
    }
    List<Piece> pieces = new ArrayList<>();
    for (List<Node> steps : runs(Schedule.of(graph))) {
      Map<Node, Node> last = new LinkedHashMap<>();
      steps.forEach(step -> results(step).forEach(each -> last.put(standIn.apply(each), each)));
      Graph apart =
          new Graph(List.copyOf(last.values()))
              .rebuild(
                  (node, inputs) -> isGiven(node, steps) ? standIn.apply(node) : node.on(inputs));
      search.budget.renew(0);
      List<Node> leaves = List.copyOf(last.keySet());
      if (apart.results().get(0).step() instanceof Loop loop) {
        Outline body =
            of(
                search,
                seed.with(loop.body()),
                costs.inside(loop),
                tunnel -> loop.inputs().get(((Node.Parameter) tunnel).index()),
                indices);
        pieces.add(new Repetition(loop, body, leaves));
      } else {
        pieces.add(new Run(Sections.of(search, seed.with(apart), costs), leaves));
      }
    }
    return new Outline(pieces, results);
  }

  private static boolean standsAlone(Node step) {
    return step instanceof Loop || step.type().sizes().isEmpty();
  }

  private static List<List<Node>> runs(List<Node> steps) {
    List<List<Node>> runs = new ArrayList<>();
    for (int at = 0; at < steps.size(); at++) {
      if (at == 0 || standsAlone(steps.get(at)) || standsAlone(steps.get(at - 1))) {
        runs.add(new ArrayList<>());
      }
      runs.get(runs.size() - 1).add(steps.get(at));
    }
    return runs;
  }

  private static List<Node> results(Node step) {
    return step instanceof Loop loop
        ? loop.writtenInputs().stream().<Node>map(at -> new Node.Combine(loop, at)).toList()
        : ((Call) step).results();
  }

  /** Whether a value is there before some steps run. */
  private static boolean isGiven(Node node, List<Node> steps) {
    return !(node instanceof Node.Literal || node instanceof Loop)
        && node.version().equals(node)
        && !steps.contains(node.step());
  }

  List<Problem> problems() {
    return pieces.stream().flatMap(piece -> piece.problems().stream()).toList();
  }

  /** The implementation of the whole, from one for each section. */
  Solution join(Function<Problem, Solution> solutions) {
    if (pieces.size() == 1) {
      return pieces.get(0).join(solutions);
    }
    Map<Node, Node> current = new HashMap<>();
    List<Solution.Line> lines = new ArrayList<>();
    double cost = 0;
    for (Piece piece : pieces) {
      Solution solution = piece.join(solutions);
      Streams.forEachPair(
          piece.results().stream(),
          solution.graph().replace(current).results().stream(),
          current::put);
      lines.addAll(solution.derivation());
      cost += solution.cost();
    }
    return new Solution(
        new Graph(results.stream().map(each -> current.getOrDefault(each, each)).toList()),
        cost,
        lines);
  }
}
