package org.dxter.internal.core.rules;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;

/** A graph and the steps that led to it. */
public record Derived(Graph graph, List<Step> steps) {
  /**
   * One application of a rule.
   *
   * @param loops the loops that it made, whose bodies have derivations of their own
   */
  public record Step(String rule, String detail, List<Loop> loops) {}

  public Derived then(Derived next) {
    return new Derived(next.graph, ImmutableList.copyOf(Iterables.concat(steps, next.steps)));
  }
}
