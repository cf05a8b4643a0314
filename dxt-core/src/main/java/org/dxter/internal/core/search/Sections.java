package org.dxter.internal.core.search;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Calls on matrices, cut into runs of steps that are searched apart. Searched together, the
 * algorithms of all steps would multiply, though only a few neighbours gain from each other.
 *
 * @param exhausted whether some are apart for lack of budget
 */
record Sections(Search search, Program seed, List<Section> sections, boolean exhausted) {
  /** Some steps with their safeguards, and the names of those. */
  record Section(Problem problem, List<Derived.Step> safeguards) {}

  private static Section section(Search search, Graph steps, Costs costs) {
    Derived guarded = Safeguards.apply(steps, search.knowledge, search.rewriter);
    return new Section(new Problem(guarded.graph(), costs), guarded.steps());
  }

  List<Problem> problems() {
    return sections.stream().map(Section::problem).toList();
  }

  /** The most steps with a choice of algorithms that are searched together. */
  private static final int TOGETHER = 3;

  /** The most runs of several such steps that are tried. */
  private static final int MOST_TRIALS = 12;

  /** Stands in a derivation whose steps would have been searched together on a larger budget. */
  private static final Solution.Line APART =
      new Solution.Line(
          0, "apart", "since a search of these statements together used up the budget");

  /**
   * Grows each section for as long as the next step makes it cheaper than the two are apart. If
   * such a trial uses up the budget, the remaining steps stay apart.
   *
   * @throws Diagnostic if no rules finish a section
   */
  static Sections of(Search search, Program seed, Costs costs) {
    List<List<Node>> units = units(search, seed.graph());
    Sections whole =
        new Sections(search, seed, List.of(section(search, seed.graph(), costs)), false);
    if (units.size() == 1 || search.limits.plain()) {
      whole.cost(whole.sections.get(0));
      return whole;
    }
    boolean exhausted = units.size() <= TOGETHER && whole.trial(whole.sections.get(0)).isEmpty();
    if (units.size() <= TOGETHER && !exhausted) {
      return whole;
    }
    Function<List<List<Node>>, Section> section =
        run -> section(search, apart(run.stream().flatMap(List::stream).toList()), costs);
    List<Double> alone =
        units.stream().map(unit -> whole.cost(section.apply(List.of(unit)))).toList();
    Set<Integer> seams = seams(units, alone);
    List<Section> sections = new ArrayList<>();
    for (int from = 0, to = 1; from < units.size(); from = to++) {
      double cost = alone.get(from);
      while (!exhausted && to - from < TOGETHER && seams.contains(to)) {
        OptionalDouble joint = whole.trial(section.apply(units.subList(from, to + 1)));
        exhausted = joint.isEmpty();
        if (exhausted || joint.getAsDouble() >= (cost + alone.get(to)) * (1 - State.TIE)) {
          break;
        }
        cost = joint.getAsDouble();
        to++;
      }
      sections.add(section.apply(units.subList(from, to)));
    }
    return new Sections(search, seed, sections, exhausted);
  }

  /**
   * The cost of several steps together. Empty if that uses up the budget, which then starts anew.
   */
  private OptionalDouble trial(Section section) {
    try {
      return OptionalDouble.of(cost(section));
    } catch (Budget.Exhausted exhausted) {
      search.budget.renew(0);
      return OptionalDouble.empty();
    }
  }

  /** Each step that has a choice, with those before it that have none. */
  private static List<List<Node>> units(Search search, Graph graph) {
    List<Node> steps = Schedule.of(graph);
    if (steps.stream().anyMatch(step -> !((Call) step).fresh().isEmpty())) {
      return List.of(steps);
    }
    List<List<Node>> units = new ArrayList<>();
    int from = 0;
    for (int at = 0; at < steps.size(); at++) {
      Call call = (Call) steps.get(at);
      if (at == steps.size() - 1
          || search.knowledge.phases().stream()
              .filter(phase -> phase.hasRulesAt(call.layer()))
              .limit(1)
              .anyMatch(first -> first.matches(call).size() > 1)) {
        units.add(steps.subList(from, at + 1));
        from = at + 1;
      }
    }
    return units;
  }

  /** The units that share storage with the one before: those with the most to gain. */
  private static Set<Integer> seams(List<List<Node>> units, List<Double> costs) {
    return IntStream.range(1, units.size())
        .filter(at -> !Collections.disjoint(storage(units.get(at - 1)), storage(units.get(at))))
        .boxed()
        .sorted(Comparator.comparing(at -> -Math.min(costs.get(at - 1), costs.get(at))))
        .limit(MOST_TRIALS)
        .collect(Collectors.toSet());
  }

  private static List<Node> storage(List<Node> unit) {
    return Lists.reverse(unit).get(0).inputs().stream()
        .map(Node::home)
        .filter(home -> !home.type().sizes().isEmpty())
        .toList();
  }

  /** Some steps on bare parameters, as if nothing came before them. */
  private static Graph apart(List<Node> steps) {
    Map<Node, Node> results = new LinkedHashMap<>();
    steps.forEach(step -> ((Call) step).results().forEach(each -> results.put(each.home(), each)));
    return new Graph(List.copyOf(results.values()))
        .rebuild(
            (node, inputs) -> {
              Node step = node.step();
              boolean earlier = !step.overwritten().isEmpty() && !steps.contains(step);
              return earlier ? node.home() : node.on(inputs);
            });
  }

  private double cost(Section section) {
    Outcome outcome = search.solve(section.problem(), List.of());
    if (outcome.best().isEmpty()) {
      String cause = outcome.obstacle().orElse("its refinements only lead back to each other");
      throw new Diagnostic(
          seed.seed().location(), "no rule can finish " + seed.name() + ": " + cause);
    }
    return outcome.cost();
  }

  /** The implementation of the seed, from one for each section. */
  Solution join(Function<Problem, Solution> solutions) {
    if (sections.size() == 1) {
      return solve(sections.get(0), solutions);
    }
    Map<Node, Node> current = new HashMap<>();
    List<Solution.Line> lines = new ArrayList<>(exhausted ? List.of(APART) : List.of());
    double cost = 0;
    for (Section section : sections) {
      Solution solution = solve(section, solutions);
      Streams.forEachPair(
          section.problem().graph().results().stream().map(Node::home),
          solution.graph().replace(current).results().stream(),
          current::put);
      lines.addAll(solution.derivation());
      cost += solution.cost();
    }
    List<Node> results =
        seed.graph().results().stream()
            .map(Node::home)
            .map(home -> current.getOrDefault(home, home))
            .toList();
    return new Solution(new Graph(results), cost, lines);
  }

  private static Solution solve(Section section, Function<Problem, Solution> solutions) {
    Solution solution = solutions.apply(section.problem());
    List<Solution.Line> lines = new ArrayList<>();
    section
        .safeguards()
        .forEach(step -> lines.add(new Solution.Line(0, step.rule(), step.detail())));
    lines.addAll(solution.derivation());
    return new Solution(solution.graph(), solution.cost(), lines);
  }
}
