package org.dxter.internal.codegen.kernel;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Summing;

/**
 * Traces a sweep. One of constant length is unrolled while that is short. Any other stays a loop,
 * and if its blocks are tiles, the last one gets a body for each size that it can have.
 */
final class Sweep {
  /** A sweep whose blocks change their shape is unrolled, unless it is longer than this. */
  private static final int LONGEST_UNROLLED = 32;

  /** The most sizes of a last block that get a body each. */
  private static final int MOST_EXACT = 4;

  /**
   * In a batch each entry takes a register, so a tile has only as many rows as it has vectors
   * otherwise.
   */
  private static final int BATCH_ROWS = 3;

  /** So few entries are not worth the masks that vectors would need. */
  private static final int SHORT = 4;

  private final Trace trace;
  private final Loop loop;
  private final Kernel kernel;
  private final int step;
  private final Index extent;

  /** Whether the current block is known to end where the sweep does. */
  private boolean isLast;

  Sweep(Trace trace, Loop loop) {
    this.trace = trace;
    this.loop = loop;
    this.kernel = trace.kernel();
    Size.Range range = loop.header().range().orElseThrow();
    int block = (int) range.block().value();
    this.step =
        kernel.isBatch() && Iterations.isIn("in_tiles", loop) ? Math.min(block, BATCH_ROWS) : block;
    Node control = loop.inputs().get(0);
    List<Integer> axes = loop.header().axes().get(0);
    int shorter = axes.stream().map(control.type().sizes()::get).toList().indexOf(range.extent());
    this.extent =
        shorter >= 0
            ? trace.length(control, axes.get(shorter))
            : kernel.least(trace.length(control, 0), trace.length(control, 1), trace.region());
  }

  Index extent() {
    return extent;
  }

  int step() {
    return step;
  }

  /** Whether it runs over a few entries, of which it is not known how many. */
  private boolean isShort() {
    Size whole = loop.header().range().orElseThrow().extent();
    return !extent.isConstant()
        && (whole.bounds().stream().anyMatch(block -> block.isFixed() && block.value() <= SHORT)
            || Stream.iterate(
                    whole, Objects::nonNull, size -> Iterables.getFirst(size.limits(), null))
                .anyMatch(size -> size.constant().orElse(SHORT + 1) <= SHORT));
  }

  void run() {
    int lanes = isShort() ? 1 : trace.machine().width();
    if (extent.equals(Index.ZERO)) {
      return;
    } else if (step == 1
        && lanes > 1
        && !trace.lanes().areMany()
        && !extent.isOne()
        && Iterations.fitLanes(loop)) {
      inLanes();
    } else if (step == 1
        && lanes > 1
        && !trace.lanes().areMany()
        && !(extent.isConstant() && extent.constant() < 2 * lanes)
        && new LaneSums(trace, loop).fit()) {
      summingInLanes();
    } else if (extent.isConstant() && isUnrolled(step)) {
      List<Integer> starts =
          IntStream.iterate(0, at -> at < extent.constant(), at -> at + step).boxed().toList();
      for (int at : loop.header().backward() ? Lists.reverse(starts) : starts) {
        unrolled(at, Math.min(step, extent.constant() - at));
      }
    } else if (step == 1) {
      byOnes(Index.ZERO);
    } else if (extent.isConstant() || isExact() || Iterations.isIn("in_tiles", loop)) {
      inTiles();
    } else {
      inBlocks();
    }
  }

  private boolean isExact() {
    return trace.machine().exact().contains(loop.header().range().orElseThrow().block().name());
  }

  /** The work is estimated from the operands, as if a nest of loops were a product. */
  private boolean isUnrolled(int width) {
    List<Area> areas = Iterations.matrices(loop).map(trace::area).toList();
    int trips = IntMath.divide(extent.constant(), width, RoundingMode.UP);
    if (trips <= 1 || extent.constant() < 2 * width || !Iterations.areAlike(loop)) {
      return trips <= 2 || extent.constant() <= LONGEST_UNROLLED;
    }
    ToDoubleFunction<Index> most = length -> kernel.most(length).orElse(Integer.MAX_VALUE);
    double longest =
        areas.stream().flatMap(area -> area.lengths().stream()).mapToDouble(most).max().orElse(1);
    double written =
        loop.overwritten().stream()
            .filter(each -> !Matrices.isScalar(each.type()))
            .mapToDouble(
                each ->
                    trace.area(each).lengths().stream()
                        .mapToDouble(most)
                        .reduce(1, (a, b) -> a * b))
            .max()
            .orElse(1);
    boolean deep = step > 1 || loop.body().nested(Loop.class).size() > 1;
    double work =
        Iterations.splitsWhatItWrites(loop)
            ? written * (deep ? longest : 1)
            : written * extent.constant();
    int parts = trace.machine().parts();
    return work
            * parts
            * parts
            / (kernel.isBatch() && !kernel.isTiny() ? 1 : trace.machine().lanes())
        <= trace.machine().unrolled();
  }

  private void unrolled(int start, int width) {
    iterate(trace.registers(), Index.of(start), Index.of(width), trace.lanes(), false);
    if (step > 1 && !kernel.isTiny()) {
      trace.registers().relieve();
    }
  }

  /** With more lanes than the trace around it has, the block is the first of one for each lane. */
  void iterate(Registers registers, Index start, Index width, Lanes lanes, boolean anchored) {
    trace.enter(
        loop,
        registers,
        lanes,
        parameter -> {
          Node whole = loop.inputs().get(parameter.index());
          Area block = trace.area(whole);
          List<Integer> axes = loop.header().axes().get(parameter.index());
          for (int at = 0; at < axes.size(); at++) {
            int axis = Printer.storageAxis(whole, axes.get(at));
            Index length = block.lengths().get(axis);
            List<Index> edges =
                List.of(
                    Index.ZERO,
                    start,
                    start.plus(width),
                    isLast ? start.plus(width).plus(length.minus(extent)) : length);
            block =
                block.block(
                    axis,
                    edges.get(parameter.digit(at)),
                    edges.get(parameter.digit(at) + 1),
                    step,
                    trace.machine().parts());
            block = lanes.equals(trace.lanes()) ? block : block.along(axis);
          }
          return anchored && !axes.isEmpty() ? block.anchored() : block;
        });
  }

  private void nest(Region inside, String head, Consumer<Registers> body) {
    nest(inside, List.of(), none -> head, body);
  }

  /** Adds a loop or a branch, before which memory must have what its blocks are cut from. */
  void nest(Region inside, List<Op> operands, Op.Text head, Consumer<Registers> body) {
    for (int at = 0; at < loop.inputs().size(); at++) {
      Node input = loop.inputs().get(at);
      if (Matrices.isScalar(input.type())) {
        continue;
      }
      if (loop.overwritten().contains(input)) {
        trace.registers().forget(trace.area(input));
      } else if (!loop.header().axes().get(at).isEmpty()) {
        trace.registers().store(trace.area(input));
      } else if (input.type().is("triangular")) {
        new Tile(trace, loop).readAhead(input);
      } else if (Summing.isIn(loop)) {
        new Tile(trace, loop).readFactors(input);
      }
    }
    trace.nest(loop, inside, operands, head, body);
  }

  private double trips(int width) {
    return extent.isConstant() ? Math.floor((double) extent.constant() / width) : 1;
  }

  /** A loop over the whole blocks from one position to another, in the sweep's direction. */
  private void loop(Index from, Index to, int width, BiConsumer<Registers, Index> body) {
    loop("", from, to, width, body);
  }

  private void loop(
      String hint, Index from, Index to, int width, BiConsumer<Registers, Index> body) {
    Index counter = kernel.counter(loop);
    String head =
        loop.header().backward()
            ? "for (long %s = %s; %1$s >= %s; %1$s%s)"
                .formatted(counter, to.plus(-width), from, width == 1 ? "--" : " -= " + width)
            : "for (long %s = %s; %1$s < %s; %1$s%s)"
                .formatted(counter, from, to, width == 1 ? "++" : " += " + width);
    nest(trace.region().loop(trips(width)), hint + head, inner -> body.accept(inner, counter));
  }

  private void byOnes(Index from) {
    new Tile(trace, loop)
        .keep(
            (hint, around) ->
                loop(
                    hint,
                    from,
                    extent,
                    1,
                    (registers, at) ->
                        around
                            .apply(inner -> iterate(inner, at, Index.of(1), trace.lanes(), true))
                            .accept(registers)));
  }

  private void summingInLanes() {
    int width = trace.machine().width();
    Index whole = whole(width);
    new LaneSums(trace, loop)
        .keep(
            around ->
                loop(
                    Index.ZERO,
                    whole,
                    width,
                    (registers, at) ->
                        around
                            .apply(
                                inner -> iterate(inner, at, Index.of(1), Lanes.of(0, width), true))
                            .accept(registers)));
    if (!whole.equals(extent)) {
      byOnes(whole);
    }
  }

  private void inBlocks() {
    Index counter = kernel.counter(loop);
    String head =
        loop.header().backward()
            ? "for (long %s = (%s + %s) / %s * %4$s - %4$s; %1$s >= 0; %1$s -= %4$s)"
                .formatted(counter, extent, step - 1, step)
            : "for (long %s = 0; %1$s < %s; %1$s += %s)".formatted(counter, extent, step);
    nest(
        trace.region().loop(1),
        head,
        inner ->
            iterate(
                inner,
                counter,
                kernel.least(extent.minus(counter), Index.of(step), inner.reals().region()),
                trace.lanes(),
                true));
  }

  /** Where the last whole block of some width ends. */
  private Index whole(int width) {
    return extent.isConstant()
        ? Index.of(extent.constant() / width * width)
        : kernel.constant(
            "whole", "%s / %s * %2$s".formatted(extent.bracketed(), width), trace.region());
  }

  private void inTiles() {
    List<Runnable> pieces = new ArrayList<>();
    // A body for each of many sizes would be too much code, so a few rows go as one narrower block.
    int most = isExact() && !extent.isConstant() && step % MOST_EXACT == 0 ? MOST_EXACT : step;
    Index start = Index.ZERO;
    for (int width : ImmutableSet.of(step, most)) {
      Index from = start;
      Index to = whole(width);
      pieces.add(
          () ->
              loop(
                  from,
                  to,
                  width,
                  (inner, at) -> iterate(inner, at, Index.of(width), trace.lanes(), true)));
      start = to;
    }
    Index rest = start;
    pieces.add(() -> last(rest, most));
    (loop.header().backward() ? Lists.reverse(pieces) : pieces).forEach(Runnable::run);
  }

  /** The rows of a tile are known to within one register, whose lanes a variable then limits. */
  private void last(Index start, int most) {
    Index rest = extent.minus(start);
    if (rest.isConstant()) {
      IntStream.of(rest.constant())
          .filter(width -> width > 0)
          .forEach(width -> unrolled(start.constant(), width));
      return;
    }
    int grain = isExact() ? 1 : trace.machine().width();
    for (int below = 0; below < most - (grain == 1 ? 1 : 0); below += grain) {
      int full = below;
      String test =
          grain == 1
              ? "%s == %s".formatted(rest, full + 1)
              : "%s > %s && %1$s <= %s".formatted(rest, full, full + grain);
      nest(
          trace.region().arm(),
          "if (" + test + ")",
          inner -> {
            Index width =
                grain == 1
                    ? Index.of(full + 1)
                    : kernel.limit(rest.plus(-full), inner.reals().region()).plus(full);
            isLast = true;
            iterate(inner, start, width, trace.lanes(), true);
            isLast = false;
          });
    }
  }

  private void inLanes() {
    int width = trace.machine().width();
    boolean down = Iterations.goDown(loop);
    Optional<Index> limit = kernel.limitOf(extent).filter(any -> down);
    if (limit.isPresent() || (extent.isConstant() && isUnrolled(width))) {
      int offset = down ? trace.area(loop.overwritten().get(0)).offset(0) : 0;
      if (limit.isEmpty() || (offset + extent.constant()) % width == 0) {
        pieces(Lanes.cover(offset, extent.constant(), limit, width), 0);
        return;
      }
    }
    Index whole = whole(width);
    Index rest = extent.minus(whole);
    Index one = Index.of(1);
    loop(
        Index.ZERO, whole, width, (inner, at) -> iterate(inner, at, one, Lanes.of(0, width), true));
    if (rest.isConstant()) {
      pieces(Lanes.cover(0, rest.constant(), Optional.empty(), width), whole.constant());
    } else if (down) {
      nest(
          trace.region().arm(),
          "if (" + rest + " > 0)",
          inner -> iterate(inner, whole, one, new Lanes(0, width, Optional.of(rest)), true));
    } else {
      loop(whole, extent, 1, (inner, at) -> iterate(inner, at, one, Lanes.NONE, true));
    }
  }

  private void pieces(Map<Integer, Lanes> pieces, int start) {
    pieces.forEach(
        (row, lanes) ->
            iterate(trace.registers(), Index.of(start + row), Index.of(1), lanes, false));
  }
}
