package org.dxter.internal.elemental;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.codegen.print.View;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * A loop over pivots. A permutation has no views, so the swaps of each block are made apart, and
 * then appended. That is right only if the blocks are set in their order, each once.
 */
record PivotBlocks(Printer printer, Printer.Sweep sweep) {
  private static final Optional<View.Span> CURRENT = Optional.of(new View.Span(1, 1, false));

  void open(Scope outer, Scope inner) {
    Loop loop = sweep.loop();
    Listing body = printer.body();
    for (View view : pivots()) {
      boolean current = view.parts().get(0).equals(CURRENT);
      if (loop.header().backward()
          || !loop.header().entry().equals(Entry.PLAIN)
          || readsUnset(inner.graph())
          || !(current
              ? isOutermost(outer) || (range(loop).peeled() && looksAhead(outer.loop()))
              : looksAhead(loop) && isOutermost(outer))) {
        throw new Diagnostic(
            loop.header().rule()
                + ": pivots can only be set, block by block, in an outermost forward sweep");
      }
      Node control = loop.inputs().get(0);
      if (current) {
        boolean square = control.type().sizes().get(0).equals(range(loop).extent());
        String rows =
            square ? sweep.extent() : printer.operands().extent(outer.variable(control), 0);
        body.line("%s.MakeIdentity(%s);".formatted(view.whole(), rows));
        body.line("%s.ReserveSwaps(%s);".formatted(view.whole(), sweep.extent()));
      }
    }
  }

  void finish() {
    for (View view : pivots()) {
      boolean current = view.parts().get(0).equals(CURRENT);
      // The pivots that lie ahead reach to the last row.
      String offset =
          current
              ? range(sweep.loop()).peeled() ? "0" : sweep.index()
              : "%s.Height() - %s.Height()".formatted(view.whole(), view.name());
      printer.body().gap();
      printer.body().line("%s.SwapSequence(%s, %s);".formatted(view.whole(), view.name(), offset));
    }
  }

  /** Whether a sweep follows a peel that has set the first block, and itself sets only the next. */
  private static boolean looksAhead(Loop loop) {
    List<Node.Parameter> parts =
        loop.written().stream().filter(each -> each.type().is("pivots")).toList();
    return parts.size() == 1
        && parts.get(0).part().equals("2")
        && peels(loop.inputs().get(parts.get(0).index()), loop)
        && loop.body().results().stream()
            .filter(result -> result.home().equals(parts.get(0)))
            .allMatch(
                result ->
                    peels(result, loop) && ((Node.Combine) result).before().equals(parts.get(0)));
  }

  /** Whether some pivots come of a peel with a loop's block size. */
  private static boolean peels(Node pivots, Loop loop) {
    return pivots instanceof Node.Combine set
        && set.step() instanceof Loop peel
        && peel.header()
            .range()
            .filter(each -> each.peeled() && each.block().equals(range(loop).block()))
            .isPresent();
  }

  private static Size.Range range(Loop loop) {
    return loop.header().range().orElseThrow();
  }

  /** Whether no loop but the seed's own encloses a scope. */
  private static boolean isOutermost(Scope scope) {
    return scope.outer().stream().allMatch(outer -> scope.loop().repeats() && isOutermost(outer));
  }

  /** Whether a body reads the pivots that came into it. */
  private static boolean readsUnset(Graph body) {
    return body.nodes().stream()
        .filter(
            step ->
                !(step instanceof Loop loop
                    && loop.writtenInputs().stream()
                        .anyMatch(i -> loop.inputs().get(i).type().is("pivots"))))
        .anyMatch(
            step ->
                step.inputs().stream()
                    .filter(
                        input -> input instanceof Node.Parameter block && !block.part().isEmpty())
                    .anyMatch(
                        input -> input.type().is("pivots") && !step.overwritten().contains(input)));
  }

  private List<View> pivots() {
    return sweep.views().stream().filter(view -> view.type().is("pivots")).toList();
  }
}
