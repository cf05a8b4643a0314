package org.dxter.internal.core.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Runs a graph in the order that its code is printed in, except that the iterations of a loop that
 * has a mode are shuffled.
 */
public record Interpreter<D>(Semantics<D> machine, ToIntFunction<Block> blockSize, Random random) {
  private static final int MOST_REPETITIONS = 500;

  /** A seed's loop that runs longer than a check can wait. */
  public static final class Endless extends Diagnostic {
    private static final long serialVersionUID = 1L;

    Endless() {
      super("a loop runs more than " + MOST_REPETITIONS + " times");
    }
  }

  /** The current block of a loop. */
  private record Span(int start, int end, int extent) {
    Span turned(boolean backward) {
      return backward ? new Span(extent - end, extent - start, extent) : this;
    }
  }

  /** The procedure that a recursive call enters, and the block of the innermost loop. */
  private record Nest(Optional<Loop> procedure, Span block) {}

  /** The data of the graph's results. */
  public List<D> run(Graph graph, Function<Node.Parameter, D> parameters) {
    return run(graph, parameters, new Nest(Optional.empty(), new Span(0, 0, 0)));
  }

  private List<D> run(Graph graph, Function<Node.Parameter, D> parameters, Nest nest) {
    Semantics.Frame<D> frame = new Semantics.Frame<>(graph, parameters);
    Map<Node, D> done = new HashMap<>();
    machine.graph(frame, () -> Schedule.of(graph).forEach(step -> run(step, done, frame, nest)));
    return values(graph.results(), done, frame);
  }

  private void run(Node step, Map<Node, D> done, Semantics.Frame<D> frame, Nest nest) {
    List<D> inputs = values(step.inputs(), done, frame);
    machine.step(step, inputs);
    if (step instanceof Loop loop) {
      run(loop, inputs, nest);
    } else if (step instanceof Call call && call.isRecursive()) {
      Loop procedure = nest.procedure().orElseThrow();
      Entry.Procedure entry = (Entry.Procedure) procedure.header().entry();
      run(procedure, entry.operands().stream().map(inputs::get).toList(), nest);
      done.put(step, inputs.get(call.operation().overwrites().get(0)));
    } else {
      Call call = (Call) step;
      Iterator<D> results = machine.apply(call, inputs, frame).iterator();
      call.results().forEach(result -> done.put(result, results.next()));
    }
  }

  private List<D> values(List<Node> nodes, Map<Node, D> done, Semantics.Frame<D> frame) {
    List<D> values = new ArrayList<>(nodes.size());
    nodes.forEach(node -> values.add(value(node, done, frame)));
    return values;
  }

  private D value(Node node, Map<Node, D> done, Semantics.Frame<D> frame) {
    if (node instanceof Node.Parameter parameter) {
      return frame.parameters().apply(parameter);
    } else if (node instanceof Node.Literal literal) {
      return machine.number(literal.value());
    } else if (node instanceof Node.Combine combine) {
      return value(combine.before(), done, frame);
    } else if (node instanceof Call view && view.isView()) {
      return machine.apply(view, values(view.inputs(), done, frame), frame).get(0);
    }
    return requireNonNull(done.get(node));
  }

  private void run(Loop loop, List<D> inputs, Nest nest) {
    Loop.Header header = loop.header();
    if (loop.repeats()) {
      repeat(loop, inputs, nest);
      return;
    } else if (header.range().isEmpty()) {
      if (isEntered(header.entry(), inputs)) {
        Nest inner =
            header.entry() instanceof Entry.Procedure
                ? new Nest(Optional.of(loop), nest.block())
                : nest;
        machine.body(loop, inputs, given -> run(loop.body(), p -> whole(loop, p, given), inner));
      }
      return;
    }
    int extent =
        header.axes().get(0).stream()
            .mapToInt(axis -> machine.extent(inputs.get(0), axis))
            .min()
            .orElseThrow();
    if (header.entry() instanceof Entry.Advancing advancing) {
      advance(loop, inputs, advancing.input(), extent, nest);
    } else if (header.entry() instanceof Entry.At at) {
      double start = machine.real(inputs.get(at.input()));
      if (start >= 0 && start < extent) {
        int end = Math.min(extent, (int) start + size(header.range().orElseThrow().block()));
        iterate(loop, inputs, new Span((int) start, end, extent).turned(header.backward()), nest);
      }
    } else if (header.entry() instanceof Entry.Width width) {
      Span block = new Span(0, count(inputs.get(width.input()), 0, extent), extent);
      iterate(loop, inputs, block.turned(header.backward()), nest);
    } else if (header.entry() instanceof Entry.Pace pace) {
      Span leader = nest.block().turned(pace.opposed());
      IntUnaryOperator edge = at -> (int) ((long) extent * at / leader.extent());
      iterate(
          loop,
          inputs,
          new Span(edge.applyAsInt(leader.start()), edge.applyAsInt(leader.end()), extent),
          nest);
    } else {
      blocks(header, extent).forEach(block -> iterate(loop, inputs, block, nest));
    }
  }

  private void repeat(Loop loop, List<D> inputs, Nest nest) {
    for (int done = 0; machine.holds(inputs.get(0)); done++) {
      if (done == MOST_REPETITIONS) {
        throw new Endless();
      }
      machine.body(loop, inputs, given -> run(loop.body(), p -> given.get(p.index()), nest));
    }
  }

  private List<Span> blocks(Loop.Header header, int extent) {
    Size.Range range = header.range().orElseThrow();
    int step = (int) Size.Range.first(range.control(), extent, size(range.block()));
    int last =
        range.peeled() ? 1 : range.halved() ? Math.min(1, extent - size(range.block())) : extent;
    List<Span> blocks = new ArrayList<>();
    for (int start = 0; start < last; start += Math.max(1, step)) {
      blocks.add(new Span(start, Math.min(start + step, extent), extent));
    }
    if (header.mode().isPresent()) {
      Collections.shuffle(blocks, random);
    }
    return header.backward() ? Lists.reverse(blocks) : blocks;
  }

  private void advance(Loop loop, List<D> inputs, int scalar, int extent, Nest nest) {
    List<D> given = new ArrayList<>(inputs);
    for (int done = 0; done < extent; ) {
      int width = Math.min(size(loop.header().range().orElseThrow().block()), extent - done);
      given.set(scalar, machine.number(width));
      iterate(
          loop, given, new Span(done, done + width, extent).turned(loop.header().backward()), nest);
      done += count(given.get(scalar), 1, width);
    }
  }

  /** A number as a count within bounds. NaN is the least. */
  private int count(D number, int least, int most) {
    return Math.max(least, Math.min(most, (int) machine.real(number)));
  }

  private void iterate(Loop loop, List<D> inputs, Span block, Nest nest) {
    List<List<Integer>> axes = loop.header().axes();
    machine.body(
        loop,
        inputs,
        given ->
            run(
                loop.body(),
                p ->
                    block(given.get(p.index()), axes.get(p.index()), p, block.start(), block.end()),
                new Nest(nest.procedure(), block)));
  }

  private int size(Block block) {
    return block.isFixed() ? (int) block.value() : blockSize.applyAsInt(block);
  }

  private boolean isEntered(Entry entry, List<D> inputs) {
    if (entry instanceof Entry.Arm arm) {
      return machine.holds(inputs.get(0)) == arm.first();
    }
    return !(entry instanceof Entry.Base base)
        || (machine.extent(inputs.get(0), base.axis()) <= size(base.range().block()))
            == base.first();
  }

  private D whole(Loop loop, Node.Parameter parameter, List<D> inputs) {
    return loop.sources(parameter).stream()
        .map(inputs::get)
        .reduce(
            (first, next) -> machine.join(first, next, loop.run(parameter).orElseThrow().axis()))
        .orElseThrow();
  }

  private D block(D whole, List<Integer> axes, Node.Parameter parameter, int start, int end) {
    D block = whole;
    for (int i = 0; i < axes.size(); i++) {
      int[] edges = {0, start, end, machine.extent(whole, axes.get(i))};
      int index = parameter.digit(i);
      block = machine.slice(block, axes.get(i), edges[index], edges[index + 1]);
    }
    return block;
  }
}
