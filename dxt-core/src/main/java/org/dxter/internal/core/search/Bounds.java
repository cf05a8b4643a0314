package org.dxter.internal.core.search;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.syntax.Operation;

/**
 * Lower bounds on the cost of whatever a graph can still become.
 *
 * <p>A primitive counts in full, and an interface as the least work among its refinements, unless
 * an optimization may yet rewrite them. What requests will cost is left to the planner, which knows
 * what they can share.
 */
final class Bounds {
  /**
   * What the phases from some one on may still do.
   *
   * @param unsettled the operations on the left sides of their optimizations
   */
  private record Future(Set<String> unsettled, boolean fuses, Optional<String> planner) {}

  private record Question(Call call, Costs costs, int phase) {}

  private record Choice(Rule rule, Question question) {}

  private final List<Phase> phases;
  private final List<Future> futures = new ArrayList<>();
  private final Rewriter rewriter;
  private final Budget budget;
  private final Map<Question, Double> floors = new ConcurrentHashMap<>();
  private final Map<Choice, Double> increases = new ConcurrentHashMap<>();

  Bounds(List<Phase> phases, Rewriter rewriter, Budget budget) {
    this.phases = phases;
    this.rewriter = rewriter;
    this.budget = budget;
    for (int phase = 0; phase <= phases.size(); phase++) {
      futures.add(future(phases.subList(phase, phases.size())));
    }
  }

  private static Future future(List<Phase> ahead) {
    return new Future(
        ahead.stream()
            .flatMap(phase -> phase.optimizations().stream())
            .flatMap(rule -> rule.pattern().functions())
            .collect(Collectors.toSet()),
        ahead.stream().anyMatch(Phase::fuses),
        ahead.stream().flatMap(phase -> phase.planners().stream()).findFirst());
  }

  Planner.Estimate of(Problem problem, int phase) {
    Future future = futures.get(phase);
    Planner.Estimate planned =
        future
            .planner()
            .map(name -> problem.costs().planner(name).estimate(problem.graph()))
            .orElse(Planner.Estimate.NOTHING);
    // Bounds can only be compared where all that they leave out is in the dominance key.
    List<Loop> open = new ArrayList<>(problem.graph().nodes(Loop.class));
    open.removeIf(Bounds::isFinished);
    boolean comparable =
        future.unsettled().isEmpty() && !future.fuses() && open.stream().allMatch(Bounds::runsOnce);
    // Such a block is solved apart, so it adds the same to every graph that has it.
    Multiset<Graph> joined = ImmutableMultiset.copyOf(Lists.transform(open, Loop::body));
    return new Planner.Estimate(
        work(problem, phase, List.of()) + planned.bound(),
        planned
            .dominanceKey()
            .filter(key -> comparable)
            .map(key -> open.isEmpty() ? key : List.of(key, joined)));
  }

  /** As a statement on joined blocks does, or an unblocked routine. */
  private static boolean runsOnce(Loop loop) {
    return loop.header().range().isEmpty()
        && (loop.header().entry() instanceof Entry.Joins || loop.isTask());
  }

  private static boolean isFinished(Loop loop) {
    return loop.body().nodes(Call.class).stream().noneMatch(Call::isInterface)
        && loop.body().nodes(Loop.class).stream().allMatch(Bounds::isFinished);
  }

  /** The least that a refinement adds to its graph's bound. It is infinite if the rule declines. */
  double increase(Rule.Match match, Costs costs, int phase) {
    Rule.Match alone = match.alone();
    Choice choice = new Choice(match.rule(), new Question(alone.root(), costs, phase));
    Double increase = increases.get(choice);
    if (increase == null) {
      double floor = floor(new Question(isolated(match.root()), costs, phase), List.of());
      increase =
          rewriter
              .right(alone)
              .map(right -> work(new Problem(right, costs), phase, List.of(choice.question())))
              .map(work -> Math.max(0, work - floor))
              .orElse(Double.POSITIVE_INFINITY);
      increases.put(choice, increase);
    }
    return increase;
  }

  /** The path holds the interfaces whose refinements led here. */
  private double work(Problem problem, int phase, List<Question> path) {
    Future future = futures.get(phase);
    double work = 0;
    for (Node node : problem.graph().nodes()) {
      if (node instanceof Loop loop && !future.fuses()) {
        work += problem.costs().overhead(loop) + work(problem.inside(loop), 0, path);
      } else if (node instanceof Call call
          && !call.isView()
          && !call.isRequest()
          && !future.unsettled().contains(call.operation().name())) {
        if (call.isInterface()) {
          work += floor(new Question(isolated(call), problem.costs(), phase), path);
        } else if (path.isEmpty() || call.operation().role() != Operation.Role.CONVERSION) {
          // A refinement's conversions may turn out to be ones that the graph has already.
          work += problem.costs().of(call);
        }
      }
    }
    return work;
  }

  private static Call isolated(Call call) {
    List<Node> operands = new ArrayList<>();
    for (Node operand : call.operands()) {
      operands.add(
          operand.isConstant() ? operand : new Node.Parameter(operands.size(), "", operand.type()));
    }
    return call.on(operands);
  }

  private double floor(Question question, List<Question> path) {
    Double known = floors.get(question);
    if (known != null || path.contains(question)) {
      return known != null ? known : 0;
    }
    List<Question> longer = ImmutableList.<Question>builder().addAll(path).add(question).build();
    budget.requireDepth(longer.size());
    budget.spend(question.costs().work());
    List<Double> works = new ArrayList<>();
    for (Phase phase : phases.subList(question.phase(), phases.size())) {
      for (Rule rule :
          Iterables.filter(
              phase.rules().get(question.call().operation().name()), x -> !x.isLeftOut())) {
        if (rule.looksPastOperands(question.call())) {
          works.add(0.0);
        } else {
          rule.match(question.call())
              .flatMap(rewriter::right)
              .map(right -> new Problem(right, question.costs()))
              .ifPresent(right -> works.add(work(right, question.phase(), longer)));
        }
      }
    }
    double floor = works.stream().min(Comparator.naturalOrder()).orElse(0.0);
    if (floors.putIfAbsent(question, floor) != null) {
      budget.spend(-question.costs().work());
    }
    return floor;
  }
}
