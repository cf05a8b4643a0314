package org.dxter.internal.elemental;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Operation;

/**
 * Gives an update its own copy of a panel that it shares with an update of another matrix. The
 * caller may have aligned the two matrices differently, and one panel cannot follow both.
 */
record Realignments(Typing typing) implements Planner {
  /** Ties that no copy mends stay broken, for the target to object to. */
  @Override
  public Optional<Derived> plan(Graph graph) {
    Optional<Derived> step =
        new Alignments(graph).broken().stream().flatMap(tie -> mend(graph, tie)).findFirst();
    return step.isEmpty()
        ? Optional.of(new Derived(graph, List.of()))
        : plan(step.get().graph()).map(step.get()::then);
  }

  private Stream<Derived> mend(Graph graph, Alignments.Tie tie) {
    Node step = tie.step();
    // A copy cannot help the only step that reads a panel.
    return Stream.of(tie.first(), tie.second())
        .filter(end -> step.inputs().contains(end) && !step.overwritten().contains(end))
        .filter(end -> end.home() instanceof Call && graph.hasOtherReader(end.version(), step))
        .flatMap(end -> duplicate(end.version()).map(copy -> withCopy(graph, step, end, copy)));
  }

  /** A conversion that leaves the type as it is. */
  private Stream<Call> duplicate(Node panel) {
    List<Type> type = List.of(panel.type());
    return typing.vocabulary().operations(Operation.Role.CONVERSION).stream()
        .filter(
            each ->
                typing.result(new Typing.Signature(each, type)).equals(Optional.of(panel.type())))
        .limit(1)
        .map(each -> typing.call(each, Call.NO_LAYER, List.of(panel)));
  }

  private static Derived withCopy(Graph graph, Node user, Node operand, Call copy) {
    Node viewed =
        new Graph(List.of(operand)).replace(Map.of(operand.version(), copy)).results().get(0);
    List<Node> inputs =
        user.inputs().stream().map(each -> each.equals(operand) ? viewed : each).toList();
    Derived.Step step =
        new Derived.Step(copy.operation().name(), "" + Dist.pair(copy.type()), List.of());
    return new Derived(graph.replace(Map.of(user, user.on(inputs))), List.of(step));
  }
}
