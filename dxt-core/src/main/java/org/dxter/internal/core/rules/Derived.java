package org.dxter.internal.core.rules;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;

/**
 * A graph and the steps that led to it.
 *
 * @param previous the graph before the last rewrite, which may have been several steps
 */
public record Derived(Graph graph, List<Step> steps, Optional<Derived> previous) {
  public Derived(Graph graph, List<Step> steps) {
    this(graph, steps, Optional.empty());
  }

  /**
   * One application of a rule.
   *
   * @param loops the loops that it made, whose bodies have derivations of their own
   * @param match where it applied, unless a planner or fusion made the step
   */
  public record Step(String rule, String detail, List<Loop> loops, Optional<Rule.Match> match) {
    public Step(String rule, String detail, List<Loop> loops) {
      this(rule, detail, loops, Optional.empty());
    }

    @Override
    public String toString() {
      return Rule.title(rule, detail);
    }
  }

  public boolean uses(String rule) {
    return steps.stream().anyMatch(step -> step.rule().equals(rule));
  }

  public Derived then(Derived next) {
    return new Derived(
        next.graph, ImmutableList.copyOf(Iterables.concat(steps, next.steps)), Optional.of(this));
  }
}
