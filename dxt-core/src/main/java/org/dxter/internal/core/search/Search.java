package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Finds the cheapest implementation of a graph.
 *
 * <p>The phases see loops as closed boxes. Each body is then a problem of its own, solved once and
 * remembered, so the alternatives of separate loops add and never multiply. A problem's outcome
 * does not depend on who asks, so threads can solve different ones at once.
 */
public final class Search {
  /**
   * How far to search.
   *
   * @param locallyBest how many refinements of each interface to keep
   * @param plain whether to drop no graph for its bound or its dominance key
   * @param budget the most nodes to visit
   * @param cancelled asked at every step
   */
  public record Limits(int locallyBest, boolean plain, long budget, BooleanSupplier cancelled) {
    /** Keeps every refinement that the bounds do not rule out, and so loses nothing. */
    public static final Limits DEFAULT =
        new Limits(Integer.MAX_VALUE, false, 5_000_000, () -> false);

    /** Keeping all of them asks for the plain search. */
    public Limits keeping(int refinements) {
      return new Limits(refinements, refinements == Integer.MAX_VALUE, budget, cancelled);
    }

    public Limits within(long steps) {
      return new Limits(locallyBest, plain, steps, cancelled);
    }

    public Limits until(BooleanSupplier stop) {
      return new Limits(locallyBest, plain, budget, stop);
    }
  }

  /**
   * The winner of a finished search.
   *
   * @param graphs how many distinct ones it saw
   * @param fired the names of the rules that applied anywhere
   */
  public record Result(Solution best, long graphs, Set<String> fired) {}

  /** Hears, from any thread, how many of some jobs are done. */
  public interface Progress {
    Progress SILENT = (done, total) -> {};

    void advance(int done, int total);
  }

  private record Rank(Rule rule, Call call, Costs costs) {}

  final KnowledgeBase knowledge;
  final Limits limits;
  final Budget budget;
  final Rewriter rewriter;
  final Bounds bounds;

  private final Progress progress;
  private final Map<Problem, Outcome> solved = new ConcurrentHashMap<>();
  private final Map<Rank, Double> ranks = new ConcurrentHashMap<>();
  private final AtomicLong graphs = new AtomicLong();

  Search(KnowledgeBase knowledge, Limits limits, Progress progress) {
    this.knowledge = knowledge;
    this.limits = limits;
    this.progress = progress;
    this.budget = new Budget(limits);
    this.rewriter = new Rewriter(knowledge, budget);
    this.bounds = new Bounds(knowledge.phases(), rewriter, budget);
  }

  /**
   * Searches to the end.
   *
   * @throws Diagnostic if no rules finish the seed, or a limit ends the search
   */
  public static Result run(
      KnowledgeBase knowledge, Program seed, Costs costs, Limits limits, Progress progress) {
    Search search = new Search(knowledge, limits, progress);
    return search.result(Outline.of(search, seed, costs));
  }

  /**
   * Whether a derivation has safeguards, if its seed needs any. One that was stored may predate
   * them.
   */
  public static boolean isGuarded(
      KnowledgeBase knowledge, Program seed, List<Solution.Line> derivation) {
    Search search = new Search(knowledge, Limits.DEFAULT, Progress.SILENT);
    Set<String> names = knowledge.safeguards().stream().map(Rule::name).collect(toSet());
    return Safeguards.apply(seed.graph(), knowledge, search.rewriter).steps().isEmpty()
        || derivation.stream().map(Solution.Line::rule).anyMatch(names::contains);
  }

  Result result(Outline outline) {
    Solution best = outline.join(section -> solve(section, List.of()).best().orElseThrow());
    return new Result(best, graphs.get(), budget.fired());
  }

  /** Solves a problem, which those on the path wait for. Meeting one of them again ends a cycle. */
  Outcome solve(Problem problem, List<Problem> path) {
    return solve(problem, path, Double.POSITIVE_INFINITY);
  }

  /** The same, but it may give up once every implementation is known to cost more than a limit. */
  private Outcome solve(Problem problem, List<Problem> path, double limit) {
    Outcome known = solved.get(problem);
    if (known != null || path.contains(problem)) {
      return known != null ? known : Outcome.UNSOLVED;
    }
    budget.requireDepth(path.size() + 1);
    List<Problem> longer = ImmutableList.<Problem>builder().addAll(path).add(problem).build();
    Exploration exploration = new Exploration(this, longer, limit, Constraint.NONE);
    Outcome outcome = exploration.run();
    boolean gaveUp = outcome.best().isEmpty() && Double.isFinite(limit);
    // No thread waits for another. If two solve the same problem, only the first one's work counts.
    if (gaveUp || solved.putIfAbsent(problem, outcome) == null) {
      graphs.addAndGet(exploration.graphs());
    } else {
      budget.spend(-exploration.work());
    }
    return outcome;
  }

  /** Solves problems on all cores. The largest go first, so that the cores finish together. */
  Map<Problem, Outcome> solveAll(Map<Problem, Double> limits, List<Problem> path) {
    List<Problem> order = new ArrayList<>(limits.keySet());
    order.sort(Comparator.comparing(problem -> -problem.graph().nodes().size()));
    List<Outcome> outcomes =
        Parallel.map(order, each -> solve(each, path, requireNonNull(limits.get(each))), progress);
    Map<Problem, Outcome> all = new HashMap<>();
    order.forEach(problem -> all.put(problem, outcomes.get(all.size())));
    return all;
  }

  /** The cost of the best implementation of a right side, cut out of its graph. */
  double costAlone(Rule.Match match, Costs costs, List<Problem> path) {
    Rule.Match alone = match.alone();
    Rank key = new Rank(match.rule(), alone.root(), costs);
    Double cost = ranks.get(key);
    if (cost == null) {
      cost =
          rewriter
              .right(alone)
              .map(right -> solve(new Problem(right, costs), path).cost())
              .orElse(Double.POSITIVE_INFINITY);
      ranks.put(key, cost);
    }
    return cost;
  }
}
