package org.dxter.internal.elemental;

import java.util.List;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.codegen.print.View;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * The placeholder {@code $stack(A)}: a block together with the next operand, which lies below it.
 */
final class Stacks {
  private Stacks() {}

  /** Declares the view, and returns its name. */
  static String declare(
      Node block, Call call, Printer.@Nullable Sweep sweep, Scope scope, Listing out) {
    List<Node> operands = call.operands();
    Node next = operands.get(Math.min(operands.indexOf(block) + 1, operands.size() - 1));
    if (!(sweep != null
        && block.home() instanceof Node.Parameter upper
        && next.home() instanceof Node.Parameter lower
        && upper.index() == lower.index()
        && upper.part().matches("1.")
        && lower.part().equals("2" + upper.part().charAt(1)))) {
      throw new Diagnostic("$stack needs two blocks of one diagonal sweep, such as A11 and A21");
    }
    String name = scope.variable(block);
    View view = sweep.views().stream().filter(v -> v.name().equals(name)).findFirst().orElseThrow();
    String stack = scope.names().local(name + "_stack");
    String columns = sweep.ranges().get(view.parts().get(1).orElseThrow());
    out.line(
        "auto %s = %s(Range<Int>(%s, END), %s);"
            .formatted(stack, view.whole(), sweep.index(), columns));
    return stack;
  }
}
