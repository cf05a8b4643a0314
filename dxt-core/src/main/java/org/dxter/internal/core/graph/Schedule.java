package org.dxter.internal.core.graph;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Orders a graph's steps so that whatever reads a value runs before the step that overwrites it.
 */
public final class Schedule {
  private final Map<Node, Node> overwriter = new HashMap<>();
  private final Multimap<Node, Node> readers = LinkedHashMultimap.create();
  private final Set<Node> started = new HashSet<>();
  private final Set<Node> finished = new LinkedHashSet<>();

  private Schedule() {}

  /**
   * The loops and the calls that run, each as late as its consumers allow. What one worker runs
   * alone comes as early as it can, so that the others have the steps after it to do meanwhile.
   *
   * @throws Diagnostic if no order gives the graph's functional meaning
   */
  public static List<Node> of(Graph graph) {
    return graph.steps(() -> order(graph));
  }

  private static List<Node> order(Graph graph) {
    Schedule schedule = new Schedule();
    graph.nodes().stream().filter(Schedule::runs).forEach(schedule::register);
    Set<Node> outputs = graph.results().stream().map(Node::home).collect(Collectors.toSet());
    schedule.overwriter.forEach(
        (value, step) -> {
          if (value instanceof Node.Parameter && !outputs.contains(value)) {
            throw new Diagnostic(name(step) + " overwrites an operand that must stay unchanged");
          }
          if (graph.results().stream().anyMatch(result -> result.version().equals(value))) {
            throw new Diagnostic(name(step) + " overwrites a result");
          }
        });
    graph.nodes(Loop.class).stream().filter(Loop::isTask).forEach(schedule::visit);
    graph.nodes().stream().filter(Schedule::recurs).forEach(step -> schedule.recur(graph, step));
    graph.results().forEach(schedule::visit);
    return schedule.finished.stream().filter(Schedule::runs).toList();
  }

  /** The loops, in the order in which they run. */
  public static List<Loop> loops(Graph graph) {
    return of(graph).stream().filter(Loop.class::isInstance).map(Loop.class::cast).toList();
  }

  /** Why a graph has no schedule, if it has none. */
  public static Optional<String> conflict(Graph graph) {
    try {
      of(graph);
      return Optional.empty();
    } catch (Diagnostic conflict) {
      return Optional.of(conflict.getMessage());
    }
  }

  /** Whether a step calls the procedure that it stands in. */
  public static boolean recurs(Node step) {
    return step instanceof Loop loop
        ? !(loop.header().entry() instanceof Entry.Procedure)
            && loop.body().nodes().stream().anyMatch(Schedule::recurs)
        : step instanceof Call call && call.isRecursive();
  }

  /** The results that do not need a recursive step come before it, so no temporary outlasts it. */
  private void recur(Graph graph, Node step) {
    graph.results().stream()
        .filter(result -> !new Graph(List.of(result)).nodes().contains(step))
        .forEach(this::visit);
    visit(step);
  }

  private static boolean runs(Node node) {
    return node instanceof Loop || (node instanceof Call call && !call.isView());
  }

  private void register(Node step) {
    List<Node> read = new ArrayList<>(step.inputs());
    for (Node value : step.overwritten()) {
      read.remove(value);
      Node other = overwriter.put(value.version(), step);
      if (other != null) {
        throw new Diagnostic(name(other) + " and " + name(step) + " overwrite the same value");
      }
    }
    for (Node value : read) {
      if (step.equals(overwriter.get(value.version()))) {
        throw new Diagnostic(name(step) + " reads the value that it overwrites");
      }
      read(value, step);
    }
  }

  /** A view of numbers reads them all. */
  private void read(Node value, Node step) {
    if (value instanceof Call view && view.isView()) {
      view.inputs().forEach(input -> read(input, step));
    } else {
      readers.put(value, step);
    }
  }

  private void visit(Node node) {
    if (finished.contains(node)) {
      return;
    }
    if (!started.add(node)) {
      throw new Diagnostic("a value is needed after " + name(node) + " has overwritten it");
    }
    for (Node input : node.inputs()) {
      visit(input);
    }
    for (Node value : node.overwritten()) {
      readers.get(value.version()).forEach(this::visit);
    }
    finished.add(node);
  }

  private static String name(Node node) {
    return node.step() instanceof Call call ? call.operation().name() : node.step().toString();
  }
}
