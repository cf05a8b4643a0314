package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;

/** Traces a loop in which a scalar says where a block starts, how wide it is, or how far to go. */
record Placing(Trace trace, Loop loop, Sweep sweep) {
  Placing(Trace trace, Loop loop) {
    this(trace, loop, new Sweep(trace, loop));
  }

  static boolean serves(Entry entry) {
    return entry instanceof Entry.At
        || entry instanceof Entry.Width
        || entry instanceof Entry.Advancing;
  }

  void run() {
    if (trace.lanes().areMany() || trace.kernel().isBatch()) {
      throw new Trace.Divergence("a loop of " + loop.header().rule());
    } else if (loop.header().entry() instanceof Entry.At at) {
      at(scalar(at.input()));
    } else if (loop.header().entry() instanceof Entry.Width width) {
      cut(scalar(width.input()));
    } else {
      advance(((Entry.Advancing) loop.header().entry()).input());
    }
  }

  private Op scalar(int input) {
    return trace.read(loop.inputs().get(input)).re();
  }

  private Index name(String wish) {
    return Index.of(trace.kernel().names().numbered(wish));
  }

  private void at(Op scalar) {
    boolean first = Reals.is(scalar, 0);
    Index start = first ? Index.ZERO : name("at");
    String test = "if (%s < %s)".formatted(start, sweep.extent());
    sweep.nest(
        trace.region().arm(),
        List.of(scalar),
        x ->
            first
                ? test
                : "const long %s = %s >= 0 && %2$s < %s ? (long)%2$s : %3$s;\n%s"
                    .formatted(start, x.get(0), sweep.extent(), test),
        inner -> iterate(inner, start, sweep.step() == 1 ? Index.of(1) : width(start, inner)));
  }

  private void cut(Op scalar) {
    Index width = name("b");
    sweep.nest(
        trace.region().arm(),
        List.of(scalar),
        x -> "const long %s = %s;\n".formatted(width, count(x.get(0), 0, sweep.extent())),
        inner -> iterate(inner, Index.ZERO, width));
  }

  private void advance(int input) {
    Index done = name("done");
    Trace.Scalar count = requireNonNull(trace.scalars().get(loop.inputs().get(input).home()));
    Region body = trace.region().loop(1);
    sweep.nest(
        body,
        List.of(),
        none -> "for (long %s = 0; %1$s < %s;)".formatted(done, sweep.extent()),
        inner -> {
          Index width = width(done, inner);
          Op whole = body.code(Op.Kind.SCALAR, List.of(), none -> "" + width);
          count.value = new Value(whole, inner.reals().number(0));
          iterate(inner, done, width);
          // The addresses of what is still to be stored hold the counter.
          inner.storeAll();
          body.effects.add(
              body.code(
                  Op.Kind.NOTHING,
                  List.of(count.value.re()),
                  x -> "%s += %s;".formatted(done, count(x.get(0), 1, width))));
        });
  }

  private Index width(Index start, Registers inner) {
    return trace
        .kernel()
        .least(sweep.extent().minus(start), Index.of(sweep.step()), inner.reals().region());
  }

  private void iterate(Registers inner, Index start, Index width) {
    Index first = loop.header().backward() ? sweep.extent().minus(start).minus(width) : start;
    sweep.iterate(inner, first, width, Lanes.NONE, true);
  }

  /** It is compared before it is converted, since NaN and huge numbers have no whole part. */
  private static String count(String scalar, int fewest, Index most) {
    return "%s >= %s ? %2$s : %1$s > %s ? (long)%1$s : %3$s".formatted(scalar, most, fewest);
  }
}
