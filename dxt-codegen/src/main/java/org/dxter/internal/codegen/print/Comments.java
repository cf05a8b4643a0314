package org.dxter.internal.codegen.print;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Matrices;

/** Divides the steps of a graph into paragraphs, and says what each computes. */
final class Comments {
  private Comments() {}

  /**
   * For each step that starts a paragraph, the comment above it, which may be empty. Conversions
   * stand under the formula of the step that they serve, and say so if that step comes later. A
   * store ends the paragraph before it.
   */
  static Map<Node, String> of(List<Node> steps, Scope scope) {
    List<Optional<Node>> served = steps.stream().map(step -> served(step, steps)).toList();
    Map<Node, String> comments = new HashMap<>();
    for (int at = 0, end = 0; at < steps.size(); at = end) {
      Optional<Node> user = served.get(at);
      do {
        end++;
      } while (end < steps.size() && (served.get(end).isEmpty() || served.get(end).equals(user)));
      Node first = steps.get(at);
      String purpose = user.filter(steps.subList(at, end)::contains).isPresent() ? "" : "For ";
      user.flatMap(step -> formula(step, scope))
          .or(() -> Optional.of("").filter(none -> prepares(first)))
          .ifPresent(text -> comments.put(first, text.isEmpty() ? "" : purpose + text));
    }
    return comments;
  }

  /** The step itself or, if it only prepares, the first that computes with what it makes. */
  private static Optional<Node> served(Node step, List<Node> steps) {
    if (!prepares(step)) {
      return Optional.of(step);
    } else if (!step.overwritten().isEmpty()) {
      return Optional.empty();
    }
    return steps.stream()
        .skip(steps.indexOf(step) + 1L)
        .filter(later -> later.inputs().stream().anyMatch(input -> input.home().equals(step)))
        .flatMap(later -> served(later, steps).stream())
        .min(Comparator.comparing(steps::indexOf));
  }

  private static boolean prepares(Node step) {
    return isConversion(step) || (step instanceof Call call && call.isTemporary());
  }

  static boolean isConversion(Node step) {
    return step instanceof Call call && call.operation().role() == Operation.Role.CONVERSION;
  }

  private static Optional<String> formula(Node step, Scope scope) {
    if (!(step instanceof Loop loop)) {
      boolean plain = isConversion(step) || Matrices.isScalar(step.type());
      return Optional.of(plain ? "" : scope.update((Call) step));
    } else if (!startsParagraph(loop.header())) {
      return Optional.of("")
          .filter(none -> loop.header().entry() instanceof Entry.Base base && base.first());
    }
    String rule = loop.header().rule();
    String source = Unblocked.isRoutine(loop) ? "" : "  (" + rule + ")";
    return Optional.of(loop.summary().map(call -> scope.update(call) + source).orElse(rule));
  }

  /** The comments within a branch or over joined blocks say all that there is to say. */
  private static boolean startsParagraph(Loop.Header header) {
    return header.entry() instanceof Entry.Procedure
        || header.entry() instanceof Entry.Advancing
        || header.entry() instanceof Entry.At
        || header.entry() instanceof Entry.Width
        || (header.entry().equals(Entry.PLAIN)
            && header.range().filter(Size.Range::halved).isEmpty());
  }
}
