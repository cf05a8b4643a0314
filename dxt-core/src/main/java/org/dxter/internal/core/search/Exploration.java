package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;

/**
 * Takes one problem through the phases, always going on with the graph whose lower bound is least,
 * until no bound is below the best cost.
 */
final class Exploration {
  private record Visit(Graph graph, int phase) {}

  private final Search search;
  private final List<Problem> path;
  private final Problem problem;
  private final double limit;
  private final Constraint constraint;
  private final List<Phase> phases;
  private final Set<Visit> seen = new HashSet<>();
  private final Frontier open = new Frontier();

  private Outcome best = Outcome.UNSOLVED;
  private String bestChoices = "";
  private Optional<String> obstacle = Optional.empty();
  private long graphs;
  private long work;

  /** The path ends in the problem to solve. Only a cost within the limit is of interest. */
  Exploration(Search search, List<Problem> path, double limit, Constraint constraint) {
    this.constraint = constraint;
    this.limit = limit;
    this.search = search;
    this.path = path;
    this.problem = path.get(path.size() - 1);
    this.phases = search.knowledge.phases();
  }

  long graphs() {
    return graphs;
  }

  long work() {
    return work;
  }

  Outcome run() {
    Derived start = search.rewriter.simplify(new Derived(problem.graph(), List.of()));
    spend(problem.costs().work());
    open.add(new State(start, 0, 0, ""));
    seen.add(new Visit(start.graph(), 0));
    ListMultimap<Integer, State> waves = MultimapBuilder.treeKeys().arrayListValues().build();
    while (!open.isEmpty()) {
      State state = open.remove();
      if (!beatsBest(state.bound(), state.choices())) {
        continue;
      }
      if (state.pending().isPresent()) {
        search
            .rewriter
            .apply(state.derived(), state.pending().get())
            .ifPresent(next -> offer(next, state.phase(), state.choices()));
      } else if (state.phase() < phases.size()) {
        expand(state);
      } else if (path.size() == 1 && !state.graph().nodes(Loop.class).isEmpty()) {
        waves.put(-state.graph().nodes(Loop.class).size(), state);
      } else {
        finish(state, body -> search.solve(body, path));
      }
    }
    Map<Problem, Outcome> bodies = new HashMap<>();
    waves.asMap().values().forEach(wave -> finishAll(wave, bodies));
    return best.best().isPresent() ? best : Outcome.failure(obstacle);
  }

  /**
   * The outermost loops hold nearly all the work, so their bodies are solved side by side. Graphs
   * with fewer loops come in later waves, and their larger bodies get only what the best leaves
   * over.
   */
  private void finishAll(Collection<State> wave, Map<Problem, Outcome> bodies) {
    bodies.values().removeIf(outcome -> outcome.best().isEmpty());
    Map<Problem, Double> limits = new LinkedHashMap<>();
    for (State state : wave) {
      double left =
          search.limits.plain() ? Double.POSITIVE_INFINITY : best.cost() * (1 + State.TIE);
      List<Problem> unsolved = new ArrayList<>();
      for (Loop loop : state.graph().nodes(Loop.class)) {
        Outcome known = bodies.get(problem.inside(loop));
        if (known == null) {
          unsolved.add(problem.inside(loop));
        } else {
          left -= known.cost();
        }
      }
      for (Problem body : unsolved) {
        limits.merge(body, left, Math::max);
      }
    }
    bodies.putAll(search.solveAll(limits, path));
    wave.forEach(state -> finish(state, bodies::get));
  }

  private boolean beatsBest(double cost, String choices) {
    return best.best().isEmpty()
        ? cost <= limit
        : State.beats(cost, choices, best.cost(), bestChoices);
  }

  private void fail(String why) {
    open.distrustDominance();
    obstacle = obstacle.or(() -> Optional.of(why));
  }

  private void spend(long steps) {
    work += steps;
    search.budget.spend(steps);
  }

  private void offer(Derived next, int phase, String choices) {
    if (!seen.add(new Visit(next.graph(), phase))) {
      return;
    }
    graphs++;
    spend(next.graph().nodes().size());
    Planner.Estimate estimate =
        search.limits.plain()
            ? Planner.Estimate.NOTHING
            : search.bounds.of(problem.beside(next.graph()), phase);
    State state = new State(next, phase, estimate.bound(), choices);
    if (beatsBest(state.bound(), choices)) {
      open.add(state, estimate.dominanceKey());
    }
  }

  /** Offers all that the phase makes of a graph in one step, and last the graph as it is. */
  private void expand(State state) {
    Phase phase = phases.get(state.phase());
    List<Call> calls = state.graph().nodes(Call.class);
    Optional<Call> due = calls.stream().filter(phase::culls).findFirst();
    int made = 0;
    // Refinements commute, so one order of them reaches every graph that survives the cull.
    for (Call call : due.isPresent() && !phase.optimizes() ? List.of(due.get()) : calls) {
      for (Rule.Match match : alternatives(phase, call)) {
        double bound = state.bound() + increase(match, state.phase());
        if (Double.isFinite(bound)) {
          String choices = state.choices() + (char) made++;
          open.add(new State(state.derived(), state.phase(), bound, choices, Optional.of(match)));
        }
      }
    }
    if (due.isPresent()) {
      if (made == 0) {
        fail(Assembly.unrefined(due.get()));
      }
      return;
    }
    Typing typing = search.knowledge.typing();
    if (phase.fuses() && constraint.fuses()) {
      for (Derived fused : typing.domain().fusions(state.graph(), typing)) {
        offer(state.derived().then(fused), state.phase(), state.choices() + (char) made++);
      }
    }
    if (!constraint.mayLeave().test(phase, state.derived())
        || phase.leavesUnfused(state.derived())) {
      return;
    }
    String choices = state.choices() + (char) made;
    plan(phase, state.derived())
        .filter(next -> seen.add(new Visit(next.graph(), state.phase() + 1)))
        .ifPresent(next -> open.add(new State(next, state.phase() + 1, state.bound(), choices)));
  }

  private double increase(Rule.Match match, int phase) {
    if (match.rule().kind() != Declaration.RuleKind.REFINEMENT) {
      return 0;
    } else if (search.limits.plain()) {
      return search.knowledge.right(match).isPresent() ? 0 : Double.POSITIVE_INFINITY;
    }
    return search.bounds.increase(match, problem.costs(), phase);
  }

  /** The optimizations of a call, and its locally best refinements. */
  private List<Rule.Match> alternatives(Phase phase, Call call) {
    List<Rule.Match> matches = phase.matches(call);
    matches.removeIf(
        match -> !match.rule().isWorthTrying(match) || !constraint.allows().test(match));
    List<Rule.Match> refinements = new ArrayList<>(matches);
    refinements.removeIf(match -> match.rule().kind() != Declaration.RuleKind.REFINEMENT);
    int kept = search.limits.locallyBest();
    if (refinements.size() > kept) {
      Map<Rule, Double> alone = new HashMap<>();
      refinements.forEach(m -> alone.put(m.rule(), search.costAlone(m, problem.costs(), path)));
      refinements.sort(Comparator.comparing(match -> requireNonNull(alone.get(match.rule()))));
      matches.removeAll(refinements.subList(kept, refinements.size()));
    }
    return matches;
  }

  private Optional<Derived> plan(Phase phase, Derived start) {
    Derived current = start;
    for (String name : phase.planners()) {
      Optional<Derived> planned = problem.costs().planner(name).plan(current.graph());
      if (planned.isEmpty()) {
        fail("the planner " + name + " finds no conversions that give what the rules ask for");
        return Optional.empty();
      }
      current = current.then(planned.get());
    }
    return Optional.of(current);
  }

  private void finish(State state, Function<Problem, Outcome> bodies) {
    Outcome outcome =
        new Assembly(
                problem.graph(),
                state.derived(),
                problem.costs(),
                loop -> bodies.apply(problem.inside(loop)))
            .run(search.knowledge.typing().domain(), cost -> beatsBest(cost, state.choices()));
    if (outcome.best().isPresent()) {
      best = outcome;
      bestChoices = state.choices();
    }
    outcome.obstacle().ifPresent(this::fail);
  }
}
