package org.dxter.internal.codegen.store;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Operation;

/**
 * Reads the nodes that a graph from release c3a751a has and today's rules do not make. There, a
 * primitive of the target blis gave storage, which a kernel then took as one more operand.
 */
final class Migration {
  /** Stands for the storage of what is now a kernel's fresh result. */
  private static final Node PANELS = new Node.Literal(Double.NaN);

  private Migration() {}

  static Optional<Node> node(List<String> words, List<Node> inputs, Typing typing) {
    if (words.get(0).equals("result")
        && inputs.get(0) instanceof Call kernel
        && kernel.operation().overwrites().size() == 1) {
      return Optional.of(kernel.results().get(1));
    } else if (!words.get(0).equals("call")
        || !typing.vocabulary().operations(words.get(1)).isEmpty()) {
      return Optional.empty();
    }
    return switch (words.get(1)) {
      case "BlankRows", "BlankColumns" -> Optional.of(PANELS);
      case "Blank" -> Optional.of(temporary(inputs.get(0), typing));
      default -> Optional.empty();
    };
  }

  static List<Node> inputs(List<Node> saved) {
    return saved.stream().filter(input -> !input.equals(PANELS)).toList();
  }

  /** The storage of a sum has the sizes of its one term. */
  private static Node temporary(Node like, Typing typing) {
    Operation sum =
        typing.vocabulary().operations(like.type().is("matrix") ? "axpy" : "axpy_full").get(0);
    return typing.call(
        typing.temporaries().of(sum, "W"), Call.NO_LAYER, List.of(new Node.Literal(0), like));
  }
}
