package org.dxter.internal.core.search;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Rule;

/** Applies the safeguards to the steps of a seed: to each step the first that fits, and once. */
final class Safeguards {
  private Safeguards() {}

  static Derived apply(Graph seed, KnowledgeBase knowledge, Rewriter rewriter) {
    Derived derived = new Derived(seed, List.of());
    Set<Node> covered = new HashSet<>();
    // A rewrite changes only the steps after it, so the later steps go first.
    for (Call call : Lists.reverse(seed.nodes(Call.class))) {
      Optional<Rule.Match> found =
          knowledge.safeguards().stream()
              .filter(rule -> !covered.contains(call))
              .flatMap(rule -> rule.match(call).stream())
              .filter(match -> isClosed(match, seed) && knowledge.right(match).isPresent())
              .findFirst();
      if (found.isPresent()) {
        covered.addAll(steps(found.get()));
        Derived next = rewriter.apply(derived, found.get()).orElseThrow();
        derived = next.graph().equals(derived.graph()) ? derived : next;
      }
    }
    return derived;
  }

  private static List<Node> steps(Rule.Match match) {
    List<Node> steps = new ArrayList<>(new Graph(List.of(match.root())).nodes());
    steps.removeAll(new Graph(List.copyOf(match.variables().values())).nodes());
    return steps;
  }

  /** Whether nothing else reads what the steps of a match hand each other. */
  private static boolean isClosed(Rule.Match match, Graph graph) {
    List<Node> steps = steps(match);
    return graph.nodes().stream()
        .filter(other -> !steps.contains(other))
        .flatMap(other -> other.inputs().stream())
        .noneMatch(
            input ->
                steps.contains(input)
                    && !input.overwritten().isEmpty()
                    && !input.equals(match.root()));
  }
}
