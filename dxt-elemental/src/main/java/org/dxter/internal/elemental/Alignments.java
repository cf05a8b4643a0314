package org.dxter.internal.elemental;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Operation;

/**
 * Says which operand each temporary must be aligned with.
 *
 * <p>The operands in a primitive's {@code aligned} clause must agree, or its result is wrong. A
 * conversion or a sum works at any alignment but costs an extra exchange, so its operands and its
 * result agree if they can.
 */
final class Alignments {
  /** The alignment of some storage in the MC or the MR family. */
  private record Slot(Node home, Dist family) {}

  /** Two values that must agree in a family, the step that takes them, and what needs them to. */
  record Tie(Node first, Node second, Dist family, Node step, Operation reason) {}

  private final Map<Slot, Slot> parent = new HashMap<>();
  // Ties between parameters, which the graph around this loop body must arrange.
  private final List<Tie> inherited = new ArrayList<>();
  private final List<Tie> broken = new ArrayList<>();

  Alignments(Graph graph) {
    List<Call> calls = graph.nodes(Call.class);
    for (Call call : calls) {
      Operation operation = call.operation();
      // The last is the one that is written, and the others should follow it.
      List<Node> group =
          Lists.reverse(operation.aligned()).stream()
              .map(name -> call.named(name).orElseThrow())
              .toList();
      group.forEach(a -> group.forEach(b -> ties(a, b, call).forEach(this::require)));
    }
    for (Loop loop : graph.nodes(Loop.class)) {
      UnaryOperator<Node> outside = block -> loop.inputs().get(((Node.Parameter) block).index());
      for (Tie tie : new Alignments(loop.body()).inherited) {
        require(
            new Tie(
                outside.apply(tie.first()),
                outside.apply(tie.second()),
                tie.family(),
                loop,
                tie.reason()));
      }
    }
    // Consumers first: what a conversion feeds matters more than what it reads.
    for (Call call : Lists.reverse(calls)) {
      if (moves(call)) {
        call.operands().forEach(each -> ties(call, each, call).forEach(this::join));
      }
    }
  }

  static boolean moves(Call call) {
    return call.isRequest()
        || call.operation().role() == Operation.Role.CONVERSION
        || call.operation().applies("fetch");
  }

  /** The ties between values that lie where different operands of the caller do. */
  List<Tie> broken() {
    return broken;
  }

  /** Present if operands that the caller aligns as it likes would have to agree. */
  Optional<String> conflict() {
    String message =
        "%s (%s) needs two operands aligned that may lie differently on the grid; redistribute one"
            + " of them";
    return broken.stream()
        .map(Tie::reason)
        .findFirst()
        .map(op -> message.formatted(op.name(), op.location()));
  }

  private static Stream<Tie> ties(Node a, Node b, Call call) {
    return Dist.families(a.type()).stream()
        .filter(Dist.families(b.type())::contains)
        .map(family -> new Tie(a, b, family, call, call.operation()));
  }

  private Slot root(Node value, Dist family) {
    return find(new Slot(value.home(), family));
  }

  /** Makes a tie hold, unless both of its ends are already fixed by parameters. */
  private boolean join(Tie tie) {
    Slot a = root(tie.first(), tie.family());
    Slot b = root(tie.second(), tie.family());
    boolean fixed = a.home() instanceof Node.Parameter;
    if (fixed && b.home() instanceof Node.Parameter) {
      return false;
    }
    if (!a.equals(b)) {
      parent.put(fixed ? b : a, fixed ? a : b);
    }
    return true;
  }

  private void require(Tie tie) {
    if (join(tie)) {
      return;
    }
    Node.Parameter x = (Node.Parameter) root(tie.first(), tie.family()).home();
    Node.Parameter y = (Node.Parameter) root(tie.second(), tie.family()).home();
    // Blocks that cover the same part of aligned matrices are aligned.
    boolean samePart = size(x, tie.family()).equals(size(y, tie.family()));
    if (!samePart || (x.index() != y.index() && !isPanel(x) && !isPanel(y))) {
      broken.add(tie);
    } else if (x.index() != y.index()) {
      inherited.add(new Tie(x, y, tie.family(), tie.step(), tie.reason()));
    }
  }

  private static Size size(Node value, Dist family) {
    return value.type().sizes().get(Dist.axis(value.type(), family));
  }

  /** Callers pass no such operand, so it is a temporary that the graph outside is free to align. */
  private static boolean isPanel(Node value) {
    return Dist.of(value.type()).contains(Dist.STAR);
  }

  private Slot find(Slot slot) {
    Slot next = parent.get(slot);
    return next == null ? slot : find(next);
  }

  /**
   * The operand whose alignment a temporary takes in one family. Temporaries that no operand fixes
   * only have to agree with each other, so they all take alignment 0.
   */
  Optional<Node.Parameter> anchor(Node temporary, Dist family) {
    return root(temporary, family).home() instanceof Node.Parameter operand
        ? Optional.of(operand)
        : Optional.empty();
  }
}
