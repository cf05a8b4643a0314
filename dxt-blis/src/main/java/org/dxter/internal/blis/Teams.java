package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Summing;

/** What threads may do beyond what any machine may. */
final class Teams extends Matrices {
  /** How the work of an iteration changes along a loop. */
  enum Weights {
    EVEN,
    FALLING,
    RISING
  }

  static boolean sums(Loop loop) {
    return Summing.isIn(loop);
  }

  /** What a loop that sums adds to. */
  static Node total(Loop loop) {
    return loop.inputs().get(Summing.total(loop));
  }

  /** Any other mode with groups deals to the second-level caches. */
  static boolean goesAcrossSockets(Loop loop) {
    return isIn("across", loop);
  }

  private static boolean isIn(String name, Loop loop) {
    return loop.header().mode().filter(mode -> mode.name().equals(name)).isPresent();
  }

  /** A body that writes what lies after the current block has less to do each time. */
  static Weights weights(Loop loop) {
    String parts = loop.written().stream().map(Node.Parameter::part).collect(joining());
    if (parts.contains("0") == parts.contains("2")) {
      return Weights.EVEN;
    }
    return parts.contains("2") ? Weights.FALLING : Weights.RISING;
  }

  /**
   * Each call of a procedure has the same workspace, so no temporary may outlast a recursive one.
   */
  @Override
  public Optional<String> objection(Graph graph) {
    Set<Node> made = new HashSet<>();
    Set<Node> lost = new HashSet<>();
    for (Node step : Schedule.of(graph)) {
      if (Schedule.recurs(step)) {
        lost.addAll(made);
      }
      if (step instanceof Loop loop
          && loop.header().mode().isPresent()
          && loop.overwritten().stream().anyMatch(each -> isScalar(each.type()))) {
        return Optional.of("each thread has its own scalars, so " + loop + " cannot change one");
      }
      if (step.inputs().stream().map(Node::home).anyMatch(lost::contains)) {
        return Optional.of("a temporary is needed after a recursive call");
      } else if (step instanceof Call call) {
        made.addAll(temporaries(call));
      }
    }
    return Unblocked.objection(graph);
  }
}
