package org.dxter.internal.core.search;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Rule;

/** Applies a rule to a graph, and then the simplifiers for as long as one fits. */
final class Rewriter {
  private static final int MAX_SIMPLIFICATIONS = 1_000;

  /** A rule at a place where it applies, and what it puts there. */
  record Rewrite(Rule.Match match, Node replacement) {
    Rule rule() {
      return match.rule();
    }
  }

  private final ListMultimap<String, Rule> simplifiers;
  private final Budget budget;

  Rewriter(List<Rule> simplifiers, Budget budget) {
    this.simplifiers = Multimaps.index(simplifiers, rule -> rule.pattern().function());
    this.budget = budget;
  }

  static List<Rewrite> at(Call call, List<Rule> rules) {
    List<Rewrite> rewrites = new ArrayList<>();
    for (Rule rule : rules) {
      rule.match(call)
          .flatMap(match -> rule.right(match).map(node -> new Rewrite(match, node)))
          .ifPresent(rewrites::add);
    }
    return rewrites;
  }

  Derived apply(Derived from, Rewrite rewrite) {
    return simplify(replace(from, rewrite));
  }

  Derived simplify(Derived start) {
    Derived current = start;
    for (int count = 0; ; count++) {
      List<Node> nodes = current.graph().nodes();
      budget.spend(nodes.size());
      budget.require(
          nodes.size() <= Budget.MAX_NODES, "grew a graph past " + Budget.MAX_NODES + " nodes");
      budget.require(count <= MAX_SIMPLIFICATIONS, "could not finish simplifying a graph");
      Optional<Rewrite> next = firstSimplification(nodes);
      if (next.isEmpty()) {
        return current;
      }
      current = replace(current, next.get());
    }
  }

  private Optional<Rewrite> firstSimplification(List<Node> nodes) {
    for (Node node : nodes) {
      if (node instanceof Call call) {
        List<Rewrite> rewrites = at(call, simplifiers.get(call.operation().name()));
        if (!rewrites.isEmpty()) {
          return Optional.of(rewrites.get(0));
        }
      }
    }
    return Optional.empty();
  }

  private Derived replace(Derived from, Rewrite rewrite) {
    Rule rule = rewrite.rule();
    budget.fired(rule);
    Derived.Step step =
        new Derived.Step(
            rule.name(), rule.detail(), rule.loopsMade(rewrite.match(), rewrite.replacement()));
    Graph graph = from.graph().replace(rewrite.match().root(), rewrite.replacement());
    return from.then(new Derived(graph, List.of(step)));
  }
}
