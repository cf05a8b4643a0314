package org.dxter.internal.core.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;

/** Takes a problem through the phases by random choices, with no regard to cost. */
record Walk(Search search, Random random) {
  /** Deeper loops get their best bodies, so that a walk shows the choices that matter most. */
  private static final int DEPTH = 1;

  Outcome through(Problem problem, int depth) {
    if (depth > DEPTH) {
      return search.solve(problem, List.of());
    }
    Optional<Derived> derived =
        Optional.of(search.rewriter.simplify(new Derived(problem.graph(), List.of())));
    for (Phase phase : search.knowledge.phases()) {
      derived =
          derived
              .flatMap(start -> refine(start, phase))
              .map(refined -> optimize(refined, phase))
              .filter(last -> !phase.leavesUnfused(last));
      for (String name : phase.planners()) {
        derived =
            derived.flatMap(
                last -> problem.costs().planner(name).plan(last.graph()).map(last::then));
      }
    }
    return derived
        .map(
            last ->
                new Assembly(
                    problem.graph(),
                    last,
                    problem.costs(),
                    loop -> through(problem.inside(loop), depth + 1)))
        .map(assembly -> assembly.run(search.knowledge.typing().domain(), cost -> true))
        .orElse(Outcome.UNSOLVED);
  }

  private Optional<Derived> refine(Derived start, Phase phase) {
    Optional<Derived> current = Optional.of(start);
    for (int steps = 0; current.isPresent() && steps < Budget.MAX_NODES; steps++) {
      Derived from = current.get();
      Optional<Call> due = from.graph().nodes(Call.class).stream().filter(phase::culls).findFirst();
      if (due.isEmpty()) {
        return current;
      }
      current = pick(rewrites(from, phase.matches(due.get()).stream()));
    }
    return Optional.empty();
  }

  /** After each optimization or fusion, a coin says whether to make another. */
  private Derived optimize(Derived start, Phase phase) {
    if (random.nextBoolean()) {
      return start;
    }
    List<Derived> next =
        rewrites(
            start,
            start.graph().nodes(Call.class).stream()
                .flatMap(call -> phase.matches(call).stream())
                .filter(match -> match.rule().kind() == Declaration.RuleKind.OPTIMIZATION));
    Typing typing = search.knowledge.typing();
    if (phase.fuses()) {
      typing.domain().fusions(start.graph(), typing).forEach(fused -> next.add(start.then(fused)));
    }
    return pick(next).map(changed -> optimize(changed, phase)).orElse(start);
  }

  private List<Derived> rewrites(Derived from, Stream<Rule.Match> matches) {
    return matches
        .filter(match -> match.rule().isWorthTrying(match))
        .flatMap(match -> search.rewriter.apply(from, match).stream())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private Optional<Derived> pick(List<Derived> choices) {
    return choices.isEmpty()
        ? Optional.empty()
        : Optional.of(choices.get(random.nextInt(choices.size())));
  }
}
