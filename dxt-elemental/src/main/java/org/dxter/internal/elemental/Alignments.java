package org.dxter.internal.elemental;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Operation;

/**
 * Says which operand each temporary must be aligned with.
 *
 * <p>The operands in a primitive's {@code aligned} clause must agree, or its result is wrong. A
 * conversion works at any alignment but costs an extra exchange, so its two ends agree if they can.
 */
final class Alignments {
  /** The alignment of some storage in the MC or the MR family. */
  private record Slot(Node home, Dist family) {}

  private final Map<Slot, Slot> parent = new HashMap<>();
  private boolean consistent = true;

  Alignments(Graph graph) {
    List<Call> calls = graph.nodes(Call.class);
    for (Call call : calls) {
      Operation operation = call.operation();
      List<Node> group =
          operation.aligned().stream()
              .map(
                  name ->
                      name.equals("result") ? call : call.inputs().get(operation.position(name)))
              .toList();
      for (Node member : group) {
        group.forEach(other -> consistent &= link(member, other));
      }
    }
    // Consumers first: what a conversion feeds matters more than what it reads.
    for (Call call : Lists.reverse(calls)) {
      if (call.operation().role() == Operation.Role.CONVERSION || call.operation().isRequest()) {
        link(call, call.inputs().get(0));
      }
    }
  }

  /** False if operands that the caller aligns as it likes would have to agree. */
  boolean isConsistent() {
    return consistent;
  }

  /** Ties two values in every family that they share, unless both are already fixed apart. */
  private boolean link(Node a, Node b) {
    boolean linked = true;
    for (Dist family : Dist.families(a.type())) {
      if (Dist.families(b.type()).contains(family)) {
        linked &= union(find(new Slot(a.home(), family)), find(new Slot(b.home(), family)));
      }
    }
    return linked;
  }

  private boolean union(Slot a, Slot b) {
    if (a.home() instanceof Node.Parameter x && b.home() instanceof Node.Parameter y) {
      return startTogether(x, y, a.family());
    }
    if (!a.equals(b)) {
      boolean fixed = a.home() instanceof Node.Parameter;
      parent.put(fixed ? b : a, fixed ? a : b);
    }
    return true;
  }

  /** Blocks of one matrix are aligned along an axis where they cover the same part of it. */
  private static boolean startTogether(Node.Parameter x, Node.Parameter y, Dist family) {
    int axis = Lists.transform(Dist.of(x.type()), Dist::family).indexOf(family);
    return x.index() == y.index() && x.type().sizes().get(axis).equals(y.type().sizes().get(axis));
  }

  private Slot find(Slot slot) {
    Slot next = parent.get(slot);
    return next == null ? slot : find(next);
  }

  /**
   * The operand whose alignment a temporary takes in one family. Temporaries that no operand fixes
   * only have to agree with each other, so they all take alignment 0.
   */
  Optional<Node.Parameter> anchor(Call temporary, Dist family) {
    return find(new Slot(temporary, family)).home() instanceof Node.Parameter operand
        ? Optional.of(operand)
        : Optional.empty();
  }
}
