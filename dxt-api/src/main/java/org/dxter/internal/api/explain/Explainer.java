package org.dxter.internal.api.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.print.Captions;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.DerivationNode;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.SearchSession;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.dla.derive.DerivedRule;
import org.dxter.internal.dla.derive.Deriver;

/** Answers questions about a finished search. */
public final class Explainer {
  /** Runners-up differ in the outermost graph or in the body of an outermost loop. */
  private static final int DEPTH = 1;

  /** Variations of one algorithm whose costs are closer than this count as one. */
  private static final double ALIKE = 0.002;

  private static final int WALKS = 300;

  private final SearchSession session;
  private final Generated winner;
  private final IdentityHashMap<DerivationNode, Captions> captions = new IdentityHashMap<>();
  private final Supplier<List<SearchSession.Alternative>> alternatives =
      Suppliers.memoize(this::findRivals);

  private final Deriver deriver;

  public Explainer(Generator generator, Program seed, Search.Progress progress) {
    session = generator.inquire(seed, progress);
    deriver = new Deriver(generator.knowledge().vocabulary().declarations());
    winner = generator.found(seed, generator.sizes(seed), session.result());
    session.roots().forEach(top -> caption(top, Captions.of(winner.seed(), top.start())));
  }

  private void caption(DerivationNode node, Captions start) {
    captions.put(node, start);
    Captions finished = start.on(node.derived().graph());
    node.bodies().forEach((loop, body) -> caption(body, finished.inside(loop)));
  }

  Captions captions(DerivationNode node) {
    return requireNonNull(captions.get(node));
  }

  SearchSession session() {
    return session;
  }

  public Generated winner() {
    return winner;
  }

  /** The derived loop that a frame applies, if it applies one. */
  public Optional<DerivedRule> invariant(Frame frame) {
    return frame.steps().stream()
        .findFirst()
        .flatMap(step -> deriver.rule(step.rule(), Splitter.on(' ').splitToList(step.detail())))
        .filter(rule -> !rule.invariant().isEmpty());
  }

  public List<Frame> frames() {
    return session.roots().stream()
        .flatMap(top -> Frame.of(top, captions(top), List.of()).stream())
        .toList();
  }

  private List<SearchSession.Alternative> findRivals() {
    List<SearchSession.Alternative> all =
        new ArrayList<>(session.alternatives(DEPTH, rule -> true));
    all.removeIf(alternative -> alternative.solution().isEmpty());
    all.sort(Comparator.comparing(alternative -> solution(alternative).cost()));
    List<Solution> listed = new ArrayList<>(List.of(winner.result().best()));
    List<SearchSession.Alternative> distinct = new ArrayList<>();
    for (SearchSession.Alternative alternative : all) {
      if (listed.stream().noneMatch(other -> alike(other, solution(alternative)))) {
        listed.add(solution(alternative));
        distinct.add(alternative);
      }
    }
    return distinct;
  }

  private static Solution solution(SearchSession.Alternative alternative) {
    return alternative.solution().orElseThrow();
  }

  private static boolean alike(Solution cheaper, Solution dearer) {
    Function<Solution, List<Solution.Line>> algorithm =
        each -> each.derivation().stream().filter(line -> line.depth() == 0).toList();
    return dearer.cost() <= cheaper.cost() * (1 + ALIKE)
        && algorithm.apply(cheaper).equals(algorithm.apply(dearer));
  }

  /** The winner, and then the runners-up. */
  public List<Generated> ranked(int count) {
    Stream<Generated> others =
        count == 1
            ? Stream.of()
            : alternatives.get().stream().map(alternative -> winner.with(solution(alternative)));
    return Stream.concat(Stream.of(winner), others).limit(count).toList();
  }

  /** What comes of one other decision: its cost, and the rules that it uses more and less often. */
  public record Variation(double cost, String decision, List<String> gained, List<String> lost) {}

  /** For each other way to take one decision, the best implementation. The cheapest comes first. */
  public List<Variation> runnersUp() {
    List<String> ours = steps(winner.result().best());
    return alternatives.get().stream()
        .map(
            alternative ->
                new Variation(
                    solution(alternative).cost(),
                    decision(alternative),
                    surplus(steps(solution(alternative)), ours),
                    surplus(ours, steps(solution(alternative)))))
        .toList();
  }

  private static List<String> steps(Solution solution) {
    return solution.derivation().stream().map(Solution.Line::rule).toList();
  }

  /** The rules that one derivation uses more often than another. */
  public static List<String> surplus(List<String> rules, List<String> others) {
    return List.copyOf(
        Multisets.difference(LinkedHashMultiset.create(rules), HashMultiset.create(others))
            .elementSet());
  }

  String decision(SearchSession.Alternative alternative) {
    return alternative.decision()
        + alternative.site().map(call -> " for " + formula(alternative.node(), call)).orElse("");
  }

  String formula(DerivationNode node, Call call) {
    return captions(node).on(new Graph(call.results())).formula(call);
  }

  /** The costs of the winner, its runners-up and a random sample of the space, in order. */
  public List<Double> costs() {
    Set<Graph> seen = new HashSet<>();
    return Streams.concat(
            Stream.of(winner.result().best()),
            alternatives.get().stream().map(Explainer::solution),
            session.sample(WALKS).stream())
        .filter(each -> seen.add(each.graph()))
        .map(Solution::cost)
        .sorted()
        .toList();
  }

  /** A cost beside the winner's. */
  public String against(double cost) {
    return String.format(Locale.ROOT, "%+.2f%%", 100 * (cost / winner.result().best().cost() - 1));
  }
}
