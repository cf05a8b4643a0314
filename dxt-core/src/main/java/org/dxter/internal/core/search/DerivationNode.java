package org.dxter.internal.core.search;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.rules.Derived;

/**
 * How an implementation solves one problem: a section of its seed, or the body of a loop.
 *
 * @param derived ends in a graph of primitives, and of loops with their first bodies
 * @param bodies the derivation node of each of those loops, in the order in which they run
 */
public record DerivationNode(
    Graph start, Costs costs, Derived derived, Map<Loop, DerivationNode> bodies) {
  Problem problem() {
    return new Problem(start, costs);
  }

  /** The start, and the graph after each rewrite. */
  public List<Derived> stages() {
    List<Derived> stages = new ArrayList<>();
    for (Optional<Derived> at = Optional.of(derived); at.isPresent(); at = at.get().previous()) {
      // A planner that finds nothing to do leaves the graph as it was.
      if (!at.get().previous().map(Derived::graph).equals(at.map(Derived::graph))) {
        stages.add(at.get());
      }
    }
    return Lists.reverse(stages);
  }

  /** This derivation node and those within it, down to some depth of loops. */
  public Stream<DerivationNode> within(int depth) {
    return Stream.concat(
        Stream.of(this),
        bodies.entrySet().stream()
            .flatMap(
                body -> {
                  Entry entry = body.getKey().header().entry();
                  int left =
                      entry.equals(Entry.PLAIN) || entry instanceof Entry.Advancing
                          ? depth - 1
                          : depth;
                  return left < 0 ? Stream.of() : body.getValue().within(left);
                }));
  }
}
