package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Where the threads that run a graph together must wait: before a step that touches what an
 * unfinished one writes, or writes what an unfinished one touches. The blocks of one iteration are
 * disjoint, so storage tells what conflicts.
 */
final class Waits {
  /** What is waited for: nothing, the work that the team shares, or that and its errands. */
  enum Wait {
    NONE,
    SHARED,
    ALL
  }

  private final List<Node> steps;
  private final Map<Node, Wait> before = new HashMap<>();
  private final Map<Node, Set<Node>> inUse = new HashMap<>();
  private final List<Node> shared = new ArrayList<>();
  private final List<Node> errands = new ArrayList<>();

  /** One thread finishes each step before it starts the next. */
  Waits(Graph graph, boolean oneThread) {
    steps = Schedule.of(graph);
    for (int at = 0; at < steps.size(); at++) {
      Node step = steps.get(at);
      Wait wait =
          conflicts(step, errands) ? Wait.ALL : conflicts(step, shared) ? Wait.SHARED : Wait.NONE;
      before.put(step, wait);
      if (wait != Wait.NONE) {
        shared.clear();
      }
      if (wait == Wait.ALL) {
        errands.clear();
      }
      inUse.put(
          step,
          Streams.stream(Iterables.concat(shared, errands, steps.subList(at, steps.size())))
              .flatMap(each -> touches(each).stream())
              .collect(Collectors.toSet()));

      if (!oneThread && !isOver(step)) {
        (step instanceof Loop loop && loop.isTask() ? errands : shared).add(step);
      }
    }
  }

  /** A body that all threads run ends in a wait, and a scalar is there when each has it. */
  private static boolean isOver(Node step) {
    return step instanceof Loop loop
        ? loop.header().mode().isEmpty()
        : ((Call) step).isRecursive() || Matrices.isScalar(step.type());
  }

  Wait before(Node step) {
    return requireNonNull(before.get(step));
  }

  Wait atEnd() {
    return !errands.isEmpty() ? Wait.ALL : !shared.isEmpty() ? Wait.SHARED : Wait.NONE;
  }

  /** The storage that this step, a later one or an unfinished one needs. */
  Set<Node> inUse(Node step) {
    return requireNonNull(inUse.get(step));
  }

  /** A recursive call takes the slots of its caller's temporaries again. */
  private static boolean conflicts(Node step, List<Node> unfinished) {
    return unfinished.stream()
        .anyMatch(
            other ->
                (step instanceof Call call && call.isRecursive())
                    || !Collections.disjoint(touches(step), writes(other))
                    || !Collections.disjoint(writes(step), touches(other)));
  }

  private static Set<Node> writes(Node step) {
    return homes(step instanceof Call call ? call.results() : step.overwritten());
  }

  private static Set<Node> touches(Node step) {
    return Sets.union(writes(step), homes(step.inputs()));
  }

  private static Set<Node> homes(List<Node> values) {
    return values.stream().map(Node::home).collect(Collectors.toSet());
  }
}
