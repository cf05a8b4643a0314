package org.dxter.internal.codegen.print;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;

/** Prints a loop that splits its inputs, and the blocks that it gives its body. */
public final class Sweeps {
  private final Printer printer;
  private final Loop loop;
  private final Size.Range range;
  private final Scope outer;
  private final Scope inner;
  private final Index extent;
  private final String counter;

  // Where the parts start, and where the last one ends, once the loop is open.
  private List<Index> edges = List.of();

  Sweeps(Printer printer, Loop loop, Scope outer, Scope inner) {
    this.printer = printer;
    this.loop = loop;
    this.range = loop.header().range().orElseThrow();
    this.outer = outer;
    this.inner = inner;
    this.extent = extent(printer, loop, outer);
    this.counter = inner.names().index(counters(loop));
  }

  /** By custom i runs over the rows of a result, j over its columns, and k or p over the rest. */
  public static List<String> counters(Loop loop) {
    List<Integer> axes = loop.header().axes().get(0);
    boolean written = loop.overwritten().contains(loop.inputs().get(0));
    if (!written || axes.isEmpty()) {
      return List.of("k", "p", "q");
    }
    String along = axes.get(0) == 0 ? "i" : "j";
    return axes.size() > 1 ? List.of("k", "j", "i", "p") : List.of(along, "p", "q");
  }

  private static Index extent(Printer printer, Loop loop, Scope outer) {
    Size size = loop.header().range().orElseThrow().extent();
    Values values = printer.values(outer);
    Node control = loop.inputs().get(0);
    List<Integer> axes = loop.header().axes().get(0);
    List<Index> sides = axes.stream().map(axis -> values.length(control, axis)).toList();
    int shorter = axes.stream().map(control.type().sizes()::get).toList().indexOf(size);
    return printer
        .operands()
        .declared(size)
        .map(Index::of)
        .orElseGet(
            () -> shorter < 0 ? values.least(sides.get(0), sides.get(1)) : sides.get(shorter));
  }

  void print(List<View> views, Frames frames) {
    Spellings common = printer.values(outer).spellings();
    Map<View.Span, String> ranges =
        new TreeMap<>(Comparator.comparing(View.Span::digits).thenComparing(View.Span::beyond));
    if (common.has("range_variable")) {
      views.stream()
          .flatMap(view -> view.parts().stream().flatMap(Optional::stream))
          .forEach(
              span ->
                  ranges.computeIfAbsent(span, key -> inner.names().local("ind" + span.digits())));
    }
    Printer.Sweep sweep = new Printer.Sweep(loop, counter, "" + extent, views, ranges);
    Spellings spellings =
        frames
            .open(sweep, common, outer, inner)
            .with("counter", counter)
            .with("extent", Word.size(extent))
            .with("step", printer.blockSizes().name(range.block()))
            .with("backward", loop.header().backward())
            .with("in_mode", loop.header().mode().isPresent())
            .with("among_groups", loop.header().mode().isPresent() && !loop.isForSingleWorkers());
    Listing body = printer.body();
    around(
        spellings,
        block -> {
          edges = List.of(Index.ZERO, block.start(), block.end(), extent);
          ranges.forEach(
              (span, name) ->
                  of(span, spellings).lines("range_variable", Word.of(name)).forEach(body::line));
          views.forEach(view -> declare(view, spellings, ranges).forEach(body::line));
          printer.print(inner);
          frames.finish(sweep, inner);
        });
  }

  /** Prints the loop itself. */
  private void around(Spellings spellings, Consumer<Cuts.Edges> body) {
    Entry entry = loop.header().entry();
    if (entry.equals(Entry.PLAIN)) {
      String width = inner.names().local("b");
      Index start = range.peeled() || range.halved() ? Index.ZERO : Index.of(counter);
      Cuts.Edges block = new Cuts.Edges(start, start.plus(Index.of(width)), extent);
      inner.stand(
          spellings.has("current_start")
              ? new Cuts.Edges(
                  Index.of(spellings.text("current_start")),
                  Index.of(spellings.text("current_end")),
                  extent)
              : block);
      List<String> lines =
          Diagnostic.at(
              loop.header().rule(), () -> spellings.with("width", width).around(name(spellings)));
      printer.body().around(lines, () -> body.accept(block));
      return;
    }
    Values values = printer.values(outer);
    Cuts cuts =
        new Cuts(
            loop.header(),
            extent,
            spellings.text("index_type"),
            spellings.text("least", "%s", "%s"),
            values.dialect(),
            printer.body());
    Consumer<Cuts.Edges> placed =
        block -> {
          if (spellings.has("cut")) {
            spellings
                .lines("cut", Word.size(block.start()), Word.size(block.end().minus(block.start())))
                .forEach(printer.body()::line);
          }
          body.accept(block);
        };
    if (entry instanceof Entry.Advancing advancing) {
      String scalar = outer.variable(loop.inputs().get(advancing.input()));
      cuts.advancing(printer.blockSizes().name(range.block()), scalar, inner.names(), placed);
    } else if (entry instanceof Entry.At at) {
      cuts.at(printer.blockSizes().name(range.block()), scalar(at.input()), inner.names(), placed);
    } else if (entry instanceof Entry.Width width) {
      cuts.width(scalar(width.input()), inner.names(), placed);
    } else {
      cuts.pace(outer.block().turned(((Entry.Pace) entry).opposed()), inner.names(), placed);
    }
  }

  private Expr scalar(int input) {
    Node scalar = loop.inputs().get(input);
    return scalar instanceof Node.Literal literal
        ? new Expr.Num(literal.value())
        : new Expr.Name(printer.values(outer).scalar(scalar));
  }

  /** A mode that has no spelling of its own runs as any sweep does. */
  private String name(Spellings spellings) {
    if (range.peeled() || range.halved()) {
      return range.peeled() ? "peel" : "halve";
    }
    return loop.header()
        .mode()
        .map(mode -> "loop-" + mode.name())
        .filter(spellings::has)
        .orElse("sweep");
  }

  private Spellings of(View.Span span, Spellings spellings) {
    return spellings
        .with("has_before", span.first() == 0)
        .with("has_current", span.first() <= 1 && span.last() >= 1)
        .with("has_after", span.last() == 2)
        .with("beyond", span.beyond())
        .with("start", Word.size(edges.get(span.first())))
        .with("end", Word.size(edges.get(span.last() + 1)));
  }

  private List<String> declare(View view, Spellings common, Map<View.Span, String> ranges) {
    Values values = printer.values(outer);
    Spellings spellings = common;
    List<Index> starts = new ArrayList<>();
    List<Index> lengths = new ArrayList<>();
    for (int axis = 0; axis < 2; axis++) {
      Optional<View.Span> part = view.parts().get(axis);
      Index whole = values.length(view.whole(), axis);
      Index start = part.map(span -> edges.get(span.first())).orElse(Index.ZERO);
      Index end =
          part.filter(span -> !span.beyond()).map(span -> edges.get(span.last() + 1)).orElse(whole);
      starts.add(start);
      lengths.add(end.minus(start));
      Word indices =
          Word.lazy(
              () ->
                  part.map(
                          span ->
                              ranges.containsKey(span)
                                  ? ranges.get(span)
                                  : of(span, common).with("length", Word.size(whole)).text("range"))
                      .orElseGet(() -> common.text("whole_range")));
      spellings =
          spellings
              .with(axis == 0 ? "row_range" : "column_range", indices)
              .with(axis == 0 ? "cuts_rows" : "cuts_columns", part.isPresent());
    }
    Optional<Array> array = outer.array(view.whole());
    if (array.isPresent()) {
      inner.place(view.name(), array.get().block(view.name(), starts, lengths));
      spellings =
          spellings
              .with("address", array.get().address(starts))
              .with("written", array.get().writable());
    }
    return spellings.lines(
        "view", new Word(view::name, view.type(), view.name(), false), Word.of(view.whole()));
  }
}
