package org.dxter.internal.core.search;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Rule;

/** Applies a rule to a graph, and then the simplifiers for as long as one fits. */
final class Rewriter {
  private static final int MAX_SIMPLIFICATIONS = 1_000;

  private final KnowledgeBase knowledge;
  private final ListMultimap<String, Rule> simplifiers;
  private final Budget budget;

  Rewriter(KnowledgeBase knowledge, Budget budget) {
    this.knowledge = knowledge;
    this.simplifiers = Multimaps.index(knowledge.simplifiers(), rule -> rule.pattern().function());
    this.budget = budget;
  }

  /** Empty if the rule declines. */
  Optional<Derived> apply(Derived from, Rule.Match match) {
    return replace(from, match).map(this::simplify);
  }

  /** The right side of a match that has been cut out of its graph, simplified. */
  Optional<Graph> right(Rule.Match alone) {
    return apply(new Derived(new Graph(alone.root().results()), List.of()), alone)
        .map(Derived::graph);
  }

  Derived simplify(Derived start) {
    Derived current = start;
    for (int count = 0; ; count++) {
      List<Node> nodes = current.graph().nodes();
      budget.require(
          nodes.size() <= Budget.MAX_NODES, "grew a graph past " + Budget.MAX_NODES + " nodes");
      budget.require(count <= MAX_SIMPLIFICATIONS, "could not finish simplifying a graph");
      Optional<Derived> next = simplifyOnce(current, nodes);
      if (next.isEmpty()) {
        return current;
      }
      current = next.get();
    }
  }

  private Optional<Derived> simplifyOnce(Derived from, List<Node> nodes) {
    for (Node node : nodes) {
      if (node instanceof Call call) {
        for (Rule rule : simplifiers.get(call.operation().name())) {
          Optional<Derived> next =
              rule.match(call).filter(rule::isWorthTrying).flatMap(match -> replace(from, match));
          if (next.isPresent()) {
            return next;
          }
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Derived> replace(Derived from, Rule.Match match) {
    Rule rule = match.rule();
    return knowledge
        .right(match)
        .map(
            right -> {
              budget.fired(rule);
              Map<Node, Node> replacements = new HashMap<>();
              for (Node result : match.root().results()) {
                replacements.put(result, right.results().get(replacements.size()));
              }
              Derived.Step step =
                  new Derived.Step(
                      rule.name(), rule.detail(), rule.loopsMade(match, right), Optional.of(match));
              return from.then(new Derived(from.graph().replace(replacements), List.of(step)));
            });
  }
}
