package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;

/**
 * Takes one problem through the phases, always going on with the graph whose lower bound is least,
 * until no bound is below the best cost.
 */
final class Exploration {
  /** Differences below this are rounding. */
  private static final double TIE = 1e-9;

  /**
   * A graph in a phase.
   *
   * @param choices a character for each alternative taken; of equal costs, the least string wins
   */
  private record State(Derived derived, int phase, double bound, String choices) {
    Graph graph() {
      return derived.graph();
    }
  }

  private record Visit(Graph graph, int phase) {}

  private final Search search;
  private final List<Problem> path;
  private final Problem problem;
  private final List<Phase> phases;
  private final Set<Visit> seen = new HashSet<>();
  private final Queue<State> open =
      new PriorityQueue<>(Comparator.comparingDouble(State::bound).thenComparing(State::choices));

  private Optional<Solution> best = Optional.empty();
  private String bestChoices = "";
  private Optional<String> obstacle = Optional.empty();
  private long graphs;
  private long work;

  /** The path ends in the problem to solve. */
  Exploration(Search search, List<Problem> path) {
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
    List<State> waiting = new ArrayList<>();
    while (!open.isEmpty()) {
      State state = open.remove();
      if (!beatsBest(state.bound(), state.choices())) {
        continue;
      }
      if (state.phase() < phases.size()) {
        expand(state);
      } else if (path.size() == 1 && !state.graph().nodes(Loop.class).isEmpty()) {
        waiting.add(state);
      } else {
        finish(state);
      }
    }
    // The outermost loops hold nearly all the work, so their bodies are solved side by side.
    Set<Problem> bodies = new LinkedHashSet<>();
    waiting.forEach(s -> s.graph().nodes(Loop.class).forEach(l -> bodies.add(problem.inside(l))));
    search.solveAll(bodies, path);
    waiting.forEach(this::finish);
    return new Outcome(best, obstacle.filter(why -> best.isEmpty()));
  }

  private boolean beatsBest(double cost, String choices) {
    double margin = choices.compareTo(bestChoices) < 0 ? TIE : -TIE;
    return best.isEmpty() || cost < best.get().cost() * (1 + margin);
  }

  private void fail(String why) {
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
    spend(next.graph().nodes().size());
    double bound =
        search.limits.plain() ? 0 : search.bounds.of(problem.beside(next.graph()), phase);
    if (beatsBest(bound, choices)) {
      open.add(new State(next, phase, bound, choices));
    }
  }

  /** Offers all that the phase makes of a graph in one step, and last the graph as it is. */
  private void expand(State state) {
    Phase phase = phases.get(state.phase());
    List<Call> calls = state.graph().nodes(Call.class);
    Optional<Call> due = calls.stream().filter(phase::culls).findFirst();
    List<Derived> successors = new ArrayList<>();
    // Refinements commute, so one order of them reaches every graph that survives the cull.
    for (Call call : due.isPresent() && !phase.optimizes() ? List.of(due.get()) : calls) {
      for (Rule.Match match : alternatives(phase, call)) {
        search.rewriter.apply(state.derived(), match).ifPresent(successors::add);
      }
    }
    if (due.isPresent() && successors.isEmpty()) {
      fail(Assembly.unrefined(due.get()));
    } else if (due.isEmpty() && phase.fuses()) {
      Typing typing = search.knowledge.typing();
      typing.domain().fusions(state.graph(), typing).stream()
          .map(state.derived()::then)
          .forEach(successors::add);
    }
    graphs += successors.size();
    for (int i = 0; i < successors.size(); i++) {
      offer(successors.get(i), state.phase(), state.choices() + (char) i);
    }
    if (due.isEmpty()) {
      String choices = state.choices() + (char) successors.size();
      plan(phase, state.derived())
          .filter(next -> seen.add(new Visit(next.graph(), state.phase() + 1)))
          .ifPresent(next -> open.add(new State(next, state.phase() + 1, state.bound(), choices)));
    }
  }

  /** The optimizations of a call, and its locally best refinements. */
  private List<Rule.Match> alternatives(Phase phase, Call call) {
    List<Rule.Match> matches = phase.matches(call);
    matches.removeIf(match -> !match.rule().isWorthTrying(match));
    List<Rule.Match> refinements = new ArrayList<>(matches);
    refinements.removeIf(match -> match.rule().genre() != Declaration.Genre.REFINEMENT);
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

  private void finish(State state) {
    Outcome outcome =
        new Assembly(state.derived(), problem.costs(), l -> search.solve(problem.inside(l), path))
            .run(search.knowledge.typing().domain(), cost -> beatsBest(cost, state.choices()));
    if (outcome.best().isPresent()) {
      best = outcome.best();
      bestChoices = state.choices();
    }
    outcome.obstacle().ifPresent(this::fail);
  }
}
