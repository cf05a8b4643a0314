package org.dxter.internal.core;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.run.Interpreter;
import org.dxter.internal.core.run.Semantics;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;

/** The sort domain: its rule text, its one direction of sweep, and what its words mean. */
final class Sorting implements Domain, Semantics<List<Integer>> {
  static final Sorting DOMAIN = new Sorting();

  static KnowledgeBase knowledge(String more) {
    Source rules = Source.read(Path.of("src/test/resources/sort.dxt"), "sort.dxt");
    return new KnowledgeBase(Reader.read(List.of(rules, new Source("more.dxt", more))), DOMAIN);
  }

  /** Implements the seed named f. */
  static Solution search(String text, double n, Search.Limits limits) {
    KnowledgeBase knowledge = knowledge(text);
    Program seed = knowledge.program(knowledge.seed("f"));
    return Search.run(
            knowledge,
            seed,
            Costs.outermost(knowledge.typing(), Map.of("n", n)),
            limits,
            Search.Progress.SILENT)
        .best();
  }

  static Solution search(String text, double n) {
    return search(text, n, Search.Limits.DEFAULT);
  }

  static List<String> rules(Solution solution) {
    return solution.derivation().stream().map(Solution.Line::rule).toList();
  }

  @SafeVarargs
  static void run(Graph graph, List<Integer>... operands) {
    new Interpreter<>(DOMAIN, block -> 3, new Random(0)).run(graph, p -> operands[p.index()]);
  }

  @Override
  public Map<String, Partition> partitions() {
    return Map.of(
        "forward", new Partition(List.of(0), false), "back", new Partition(List.of(0), true));
  }

  @Override
  public boolean independent(Loop loop) {
    return loop.isTask();
  }

  @Override
  public List<Integer> number(double value) {
    return List.of((int) value);
  }

  @Override
  public List<List<Integer>> apply(
      Call call, List<List<Integer>> inputs, Frame<List<Integer>> frame) {
    List<Integer> list = inputs.get(call.operation().overwrites().get(0));
    switch (((Expr.Apply) call.operation().meaning().orElseThrow().value()).function()) {
      case "sort" -> Collections.sort(list);
      case "shuffle" -> Collections.shuffle(list, new Random(1));
      case "negated" -> list.replaceAll(x -> -x);
      case "add" ->
          IntStream.range(0, list.size())
              .forEach(i -> list.set(i, list.get(i) + inputs.get(0).get(i)));
      default -> throw new AssertionError(call);
    }
    return List.of(list);
  }

  @Override
  public int extent(List<Integer> value, int axis) {
    return value.size();
  }

  @Override
  public List<Integer> slice(List<Integer> value, int axis, int from, int to) {
    return value.subList(from, to);
  }

  @Override
  public List<Integer> join(List<Integer> first, List<Integer> second, int axis) {
    throw new UnsupportedOperationException("no rule of sorting joins blocks");
  }

  @Override
  public double real(List<Integer> number) {
    return number.get(0);
  }

  @Override
  public boolean holds(List<Integer> number) {
    return number.get(0) != 0;
  }
}
