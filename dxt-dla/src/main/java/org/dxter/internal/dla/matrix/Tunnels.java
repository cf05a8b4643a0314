package org.dxter.internal.dla.matrix;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Operation;

/**
 * The tunnels of a loop that is being fused from others. A matrix enters as it is stored, whatever
 * views those loops took of it, so that their blocks can be told apart.
 */
final class Tunnels {
  /** A value and the axes along which it is split. */
  record Tunnel(Node value, List<Integer> axes) {}

  private final Typing typing;
  private final Node first;
  private final List<Tunnel> tunnels = new ArrayList<>();

  /** What the first loop leaves in a matrix enters by the same tunnel as the matrix. */
  Tunnels(Typing typing, Loop first) {
    this.typing = typing;
    this.first = first;
    // The control stays in front.
    tunnel(first, 0);
  }

  List<Tunnel> all() {
    return tunnels;
  }

  /** The value beneath the views of a matrix. A scalar's views compute, so they stay. */
  static Node stored(Node input) {
    return Matrices.isScalar(input.type()) ? input : input.version();
  }

  private static boolean turned(Node input) {
    return Transposition.of(input.type()).then(Transposition.of(stored(input).type())).transposes();
  }

  private int tunnel(Loop loop, int input) {
    Node value = loop.inputs().get(input);
    List<Integer> axes = loop.header().axes().get(input);
    Node stored = stored(value);
    Tunnel tunnel =
        new Tunnel(
            stored instanceof Node.Combine left && left.step().equals(first)
                ? left.before()
                : stored,
            turned(value) && axes.size() == 1 ? List.of(1 - axes.get(0)) : axes);
    if (!tunnels.contains(tunnel)) {
      tunnels.add(tunnel);
    }
    return tunnels.indexOf(tunnel);
  }

  /** The block of stored data that a parameter of one of the loops shows. */
  Node.Parameter block(Loop loop, Node.Parameter old) {
    int index = tunnel(loop, old.index());
    Tunnel tunnel = tunnels.get(index);
    boolean turned = turned(loop.inputs().get(old.index()));
    String part = turned ? new StringBuilder(old.part()).reverse().toString() : old.part();
    List<Size> sizes = turned ? Lists.reverse(old.type().sizes()) : old.type().sizes();
    Type whole = tunnel.value().type();
    Type type = part.isEmpty() ? whole : typing.domain().block(whole, tunnel.axes(), part, sizes);
    return new Node.Parameter(index, part, type);
  }

  /** A block, seen through the views that a loop's input takes of the whole. */
  Node viewed(Node block, Node input, String part) {
    if (input.equals(stored(input))) {
      return block;
    }
    Operation view = ((Call) input).operation();
    Node inner = viewed(block, input.inputs().get(0), part);
    // Off the diagonal, a block of a triangle is the block itself.
    boolean offDiagonal = part.length() == 2 && part.charAt(0) != part.charAt(1);
    return offDiagonal && Transposition.ofView(view.name()) == Transposition.PLAIN
        ? inner
        : typing.call(view, Call.NO_LAYER, List.of(inner));
  }
}
