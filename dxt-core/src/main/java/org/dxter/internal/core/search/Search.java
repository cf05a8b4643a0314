package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Refusal;

/**
 * Finds the cheapest implementation of a graph.
 *
 * <p>The phases see loops as closed boxes. Each body is then a problem of its own, solved once and
 * remembered, so the alternatives of separate loops add and never multiply.
 */
public final class Search {
  /** Differences below this are rounding, and the earlier graph wins. */
  private static final double TIE = 1e-9;

  /**
   * How far to search.
   *
   * @param locallyBest how many refinements of each interface to keep
   * @param budget the most nodes to visit
   */
  public record Limits(int locallyBest, long budget) {
    public static final Limits DEFAULT = new Limits(3, 1_000_000);
  }

  /** The winner, and how many distinct graphs the finished search saw. */
  public record Result(Solution best, long graphs) {}

  private record Problem(Graph graph, Costs costs) {}

  /** A loop apart from its inputs, which later rewrites may change. */
  private record Body(Loop.Header header, Graph graph) {
    Body(Loop loop) {
      this(loop.header(), loop.body());
    }
  }

  private record Planning(String planner, Costs costs) {}

  private final KnowledgeBase knowledge;
  private final Limits limits;
  private final Budget budget;
  private final Rewriter rewriter;
  private final Map<Problem, Optional<Solution>> solved = new HashMap<>();
  private final Map<Planning, Planner> planners = new HashMap<>();
  // Why candidates of the problems being solved have failed, and why each unsolved problem is.
  private final List<String> obstacles = new ArrayList<>();
  private final Map<Problem, String> failures = new HashMap<>();
  private long graphs;
  private int depth;

  private Search(KnowledgeBase knowledge, Limits limits) {
    this.knowledge = knowledge;
    this.limits = limits;
    this.budget = new Budget(limits.budget());
    this.rewriter = new Rewriter(knowledge.simplifiers(), budget);
  }

  /**
   * Searches to the end.
   *
   * @throws Refusal if no rules finish the seed, or a limit ends the search
   */
  public static Result run(
      KnowledgeBase knowledge, Program seed, Map<String, Double> sizes, Limits limits) {
    Search search = new Search(knowledge, limits);
    Solution best =
        search
            .solve(seed.graph(), Costs.outermost(knowledge.typing(), search.budget, sizes))
            .orElseThrow(() -> search.unfinished(seed));
    return new Result(best, search.graphs);
  }

  private Refusal unfinished(Program seed) {
    String cause = Iterables.getFirst(obstacles, "its refinements only lead back to each other");
    return new Refusal(seed.seed().place(), "no rule can finish " + seed.name() + ": " + cause);
  }

  private Optional<Solution> solve(Graph graph, Costs costs) {
    Problem problem = new Problem(graph, costs);
    // A problem met again while it is being solved counts as unsolved, which ends the cycle.
    Optional<Solution> known = solved.putIfAbsent(problem, Optional.empty());
    if (known != null) {
      Optional.ofNullable(failures.get(problem)).ifPresent(obstacles::add);
      return known;
    }
    int earlierObstacles = obstacles.size();
    budget.require(++depth <= Budget.MAX_DEPTH, "nested past " + Budget.MAX_DEPTH + " levels");
    List<Derived> space = List.of(rewriter.simplify(new Derived(graph, List.of())));
    for (Phase phase : knowledge.phases()) {
      space = plan(phase, explore(phase, space, costs), costs);
    }
    Optional<Solution> best =
        space.stream()
            .flatMap(candidate -> finish(candidate, costs).stream())
            .reduce((first, next) -> next.cost() < first.cost() * (1 - TIE) ? next : first);
    depth--;
    List<String> met = obstacles.subList(earlierObstacles, obstacles.size());
    if (best.isPresent()) {
      met.clear();
    } else if (!met.isEmpty()) {
      failures.put(problem, met.get(0));
    }
    solved.put(problem, best);
    return best;
  }

  /** All that a phase's rules make of the graphs, less what it culls. */
  private List<Derived> explore(Phase phase, List<Derived> start, Costs costs) {
    boolean optimizes =
        phase.rules().stream().anyMatch(rule -> rule.genre() == Declaration.Genre.OPTIMIZATION);
    Set<Graph> seen = start.stream().map(Derived::graph).collect(Collectors.toSet());
    Deque<Derived> queue = new ArrayDeque<>(start);
    List<Derived> kept = new ArrayList<>();
    while (!queue.isEmpty()) {
      Derived current = queue.remove();
      List<Call> calls = current.graph().nodes(Call.class);
      Optional<Call> due = calls.stream().filter(phase::culls).findFirst();
      if (due.isEmpty()) {
        kept.add(current);
      }
      // Refinements commute, so one order of them reaches every graph that survives the cull.
      for (Call call : due.isPresent() && !optimizes ? List.of(due.get()) : calls) {
        for (Rewriter.Rewrite rewrite : alternatives(phase, call, costs)) {
          Derived next = rewriter.apply(current, rewrite);
          if (seen.add(next.graph())) {
            graphs++;
            queue.add(next);
          }
        }
      }
    }
    return kept;
  }

  /** The optimizations of a call, and its locally best refinements. */
  private List<Rewriter.Rewrite> alternatives(Phase phase, Call call, Costs costs) {
    List<Rewriter.Rewrite> rewrites = Rewriter.at(call, phase.rules());
    if (rewrites.isEmpty() && phase.culls(call)) {
      obstacles.add(unrefined(call));
    }
    List<Rewriter.Rewrite> refinements =
        rewrites.stream().filter(r -> r.rule().genre() == Declaration.Genre.REFINEMENT).toList();
    if (refinements.size() > limits.locallyBest()) {
      Map<Rewriter.Rewrite, Double> alone = Maps.toMap(refinements, r -> costAlone(r, costs));
      refinements.stream()
          .sorted(Comparator.comparing(alone::get))
          .skip(limits.locallyBest())
          .forEach(rewrites::remove);
    }
    return rewrites;
  }

  /** The cost of the best implementation of a right side, cut out of its graph. */
  private double costAlone(Rewriter.Rewrite rewrite, Costs costs) {
    List<Node> variables = List.copyOf(rewrite.match().variables().values());
    Graph alone =
        new Graph(List.of(rewrite.replacement()))
            .rebuild(
                (node, inputs) ->
                    variables.contains(node) && !node.isConstant()
                        ? new Node.Parameter(variables.indexOf(node), "", node.type())
                        : node.on(inputs));
    budget.fired(rewrite.rule());
    return solve(alone, costs).map(Solution::cost).orElse(Double.POSITIVE_INFINITY);
  }

  private List<Derived> plan(Phase phase, List<Derived> start, Costs costs) {
    List<Derived> space = start;
    for (String name : phase.planners()) {
      Planner.Factory factory = requireNonNull(knowledge.typing().domain().planners().get(name));
      Planner planner =
          planners.computeIfAbsent(
              new Planning(name, costs), key -> factory.create(knowledge.typing(), costs::of));
      List<Derived> planned = new ArrayList<>();
      for (Derived candidate : space) {
        budget.spend(candidate.graph().nodes().size());
        planner
            .plan(candidate.graph())
            .map(candidate::then)
            .ifPresentOrElse(
                planned::add,
                () ->
                    obstacles.add(
                        "the planner "
                            + name
                            + " finds no conversions that give what the rules ask for"));
      }
      space = planned;
    }
    return space;
  }

  /** Solves a candidate's loops and adds up its cost, if it can run at all. */
  private Optional<Solution> finish(Derived candidate, Costs costs) {
    Graph graph = candidate.graph();
    if (!runnable(graph)) {
      return Optional.empty();
    }
    double cost = graph.nodes(Call.class).stream().mapToDouble(costs::of).sum();
    Map<Body, Solution> bodies = new HashMap<>();
    for (Loop loop : graph.nodes(Loop.class)) {
      Optional<Solution> body = solve(loop.body(), costs.inside(loop));
      if (body.isEmpty()) {
        return Optional.empty();
      }
      bodies.put(new Body(loop), body.get());
      cost += costs.overhead(loop) + body.get().cost();
    }
    Graph whole =
        graph.rebuild(
            (node, inputs) ->
                node instanceof Loop loop
                    ? loop.with(requireNonNull(bodies.get(new Body(loop))).graph()).on(inputs)
                    : node.on(inputs));
    Optional<String> objection = knowledge.typing().domain().objection(whole);
    objection.ifPresent(obstacles::add);
    return objection.isPresent()
        ? Optional.empty()
        : Optional.of(new Solution(whole, cost, derivation(candidate.steps(), bodies)));
  }

  private boolean runnable(Graph graph) {
    Optional<Call> open = graph.nodes(Call.class).stream().filter(Call::isInterface).findFirst();
    if (open.isPresent()) {
      obstacles.add(unrefined(open.get()));
      return false;
    }
    try {
      Schedule.of(graph);
    } catch (Refusal conflict) {
      obstacles.add(conflict.getMessage());
      return false;
    }
    return true;
  }

  private static String unrefined(Call call) {
    return "nothing refines " + call + "; add a rule for it with --kb";
  }

  private static List<Solution.Line> derivation(
      List<Derived.Step> steps, Map<Body, Solution> bodies) {
    List<Solution.Line> lines = new ArrayList<>();
    for (Derived.Step step : steps) {
      lines.add(new Solution.Line(0, step.rule(), step.detail()));
      for (Loop loop : step.loops()) {
        Optional.ofNullable(bodies.get(new Body(loop)))
            .ifPresent(body -> body.derivation().forEach(line -> lines.add(line.deeper())));
      }
    }
    return lines;
  }
}
