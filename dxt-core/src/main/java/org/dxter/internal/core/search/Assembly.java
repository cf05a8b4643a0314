package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Domain;

/** Puts a graph that has been through all phases together with the best body for each loop. */
record Assembly(Graph start, Derived candidate, Costs costs, Function<Loop, Outcome> bodies) {
  /** A loop apart from its inputs, which later rewrites may change. */
  private record Body(Loop.Header header, Graph graph) {
    Body(Loop loop) {
      this(loop.header(), loop.body());
    }
  }

  static String unrefined(Call call) {
    return "nothing refines " + call + "; add a rule for it with --kb";
  }

  /** The solution if it can run and its cost is of interest, and else any reason why it cannot. */
  Outcome run(Domain domain, DoublePredicate interesting) {
    Graph graph = candidate.graph();
    double cost = 0;
    for (Call call : graph.nodes(Call.class)) {
      if (call.isInterface()) {
        return failure(unrefined(call));
      }
      cost += costs.of(call);
    }
    Map<Body, Solution> solved = new HashMap<>();
    for (Loop loop : graph.nodes(Loop.class)) {
      Outcome body = bodies.apply(loop);
      if (body.best().isEmpty()) {
        return body;
      }
      solved.put(new Body(loop), body.best().get());
      cost += costs.overhead(loop) + body.cost();
    }
    if (!interesting.test(cost)) {
      return Outcome.UNSOLVED;
    }
    Graph whole =
        graph.rebuild(
            (node, inputs) ->
                node instanceof Loop loop
                    ? loop.with(requireNonNull(solved.get(new Body(loop))).graph()).on(inputs)
                    : node.on(inputs));
    Optional<String> flaw = Schedule.conflict(whole).or(() -> domain.objection(whole));
    return flaw.isPresent()
        ? failure(flaw.get())
        : new Outcome(
            Optional.of(new Solution(whole, cost, derivation(solved))),
            Optional.of(candidate),
            Optional.empty());
  }

  private static Outcome failure(String why) {
    return Outcome.failure(Optional.of(why));
  }

  private List<Solution.Line> derivation(Map<Body, Solution> solved) {
    List<Solution.Line> lines = new ArrayList<>();
    // A rule with a nest of loops leaves the inner ones in the body that it makes.
    for (Loop loop : start.nodes(Loop.class)) {
      Optional.ofNullable(solved.get(new Body(loop)))
          .ifPresent(body -> lines.addAll(body.derivation()));
    }
    for (Derived.Step step : candidate.steps()) {
      lines.add(new Solution.Line(0, step.rule(), step.detail()));
      for (Loop loop : step.loops()) {
        Optional.ofNullable(solved.get(new Body(loop)))
            .ifPresent(body -> body.derivation().forEach(line -> lines.add(line.deeper())));
      }
    }
    return lines;
  }
}
