package org.dxter.internal.codegen.print;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Expr;

/**
 * A loop of an unblocked routine, and the entries that its blocks are.
 *
 * @param windows gives those of the matrices around the loop
 * @param scalars gives the scalars around it, as expressions whose names are code
 */
record UnblockedLoop(
    Loop loop,
    Unblocked.Language language,
    Function<Node, Window> windows,
    Function<Node, Expr> scalars) {
  /** Whether a loop needs neither a runtime nor a block size. */
  static boolean isPlain(Loop loop) {
    Entry entry = loop.header().entry();
    return loop.header().mode().isEmpty()
        && !(entry instanceof Entry.Procedure
            || entry instanceof Entry.Base
            || entry instanceof Entry.Pace)
        && loop.header().range().stream()
            .allMatch(
                range ->
                    (range.peeled()
                            || entry instanceof Entry.Advancing
                            || entry instanceof Entry.At)
                        ? range.block().isFixed()
                        : range.block().equals(Block.UNIT));
  }

  /** The body is told where the current part starts and ends. */
  void print(Names names, Listing out, Consumer<List<Index>> body) {
    Size.Range range = loop.header().range().orElseThrow();
    Node control = loop.inputs().get(0);
    Window window = windows.apply(control);
    List<Integer> axes = loop.header().axes().get(0);
    int shorter = axes.stream().map(control.type().sizes()::get).toList().indexOf(range.extent());
    int axis = Printer.storageAxis(control, axes.get(Math.max(0, shorter)));
    Index extent =
        shorter < 0
            ? least(window.lengths().get(0), window.lengths().get(1))
            : window.lengths().get(axis);
    Cuts cuts =
        new Cuts(
            loop.header(), extent, language.integer(), language.least(), language.dialect(), out);
    Consumer<Cuts.Edges> placed = block -> body.accept(List.of(block.start(), block.end()));
    if (loop.header().entry() instanceof Entry.Advancing advancing) {
      cuts.advancing(
          "" + range.block(),
          "" + scalars.apply(loop.inputs().get(advancing.input())),
          names,
          placed);
    } else if (loop.header().entry() instanceof Entry.At at) {
      cuts.at("" + range.block(), scalars.apply(loop.inputs().get(at.input())), names, placed);
    } else if (loop.header().entry() instanceof Entry.Width width) {
      cuts.width(scalars.apply(loop.inputs().get(width.input())), names, placed);
    } else if (range.peeled()) {
      body.accept(List.of(Index.ZERO, least(Index.of((int) range.block().value()), extent)));
    } else {
      // The counter is an index into the control's array.
      Index start = window.starts().get(axis);
      Index done = open(start, start.plus(extent), names, out).minus(start);
      body.accept(List.of(done, done.plus(Index.of(1))));
      out.close();
    }
  }

  private Index open(Index start, Index end, Names names, Listing out) {
    String i =
        names.index(
            ImmutableList.<String>builder()
                .addAll(Sweeps.counters(loop))
                .add("i", "j", "l", "s", "t")
                .build());
    out.open(
        loop.header().backward()
            ? "for (%s %s = %s; %2$s >= %s; %2$s--)"
                .formatted(language.integer(), i, end.minus(Index.of(1)), start)
            : "for (%s %s = %s; %2$s < %s; %2$s++)".formatted(language.integer(), i, start, end));
    return Index.of(i);
  }

  private Index least(Index one, Index other) {
    return Index.of(language.least().formatted(one, other));
  }

  /** What a parameter of the body shows, given where the current part starts and ends. */
  Window block(Node.Parameter parameter, List<Index> current) {
    Node whole = loop.inputs().get(parameter.index());
    Window window =
        loop.sources(parameter).stream()
            .map(loop.inputs()::get)
            .map(windows)
            .reduce(
                (first, next) ->
                    first.join(
                        next, Printer.storageAxis(whole, loop.run(parameter).orElseThrow().axis())))
            .orElseThrow();
    List<Integer> axes = loop.header().axes().get(parameter.index());
    for (int i = 0; i < axes.size(); i++) {
      int axis = Printer.storageAxis(whole, axes.get(i));
      List<Index> edges =
          List.of(Index.ZERO, current.get(0), current.get(1), window.lengths().get(axis));
      window = window.slice(axis, edges.get(parameter.digit(i)), edges.get(parameter.digit(i) + 1));
    }
    return window;
  }
}
