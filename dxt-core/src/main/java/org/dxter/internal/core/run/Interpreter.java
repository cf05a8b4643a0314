package org.dxter.internal.core.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;

/**
 * Runs a graph in the order that its code is printed in, except that the iterations of a loop that
 * has a mode are shuffled.
 */
public record Interpreter<D>(Semantics<D> machine, ToIntFunction<Block> blockSize, Random random) {
  /** The data of the graph's results. */
  public List<D> run(Graph graph, Function<Node.Parameter, D> parameters) {
    return run(graph, parameters, Optional.empty());
  }

  /** The procedure is the one that a recursive call enters. */
  private List<D> run(
      Graph graph, Function<Node.Parameter, D> parameters, Optional<Loop> procedure) {
    Semantics.Frame<D> frame = new Semantics.Frame<>(graph, parameters);
    Map<Node, D> done = new HashMap<>();
    machine.graph(
        frame, () -> Schedule.of(graph).forEach(step -> run(step, done, frame, procedure)));
    return values(graph.results(), done, frame);
  }

  private void run(
      Node step, Map<Node, D> done, Semantics.Frame<D> frame, Optional<Loop> procedure) {
    List<D> inputs = values(step.inputs(), done, frame);
    machine.step(step, inputs);
    if (step instanceof Loop loop) {
      run(loop, inputs, procedure);
    } else if (step instanceof Call call && call.isRecursive()) {
      Entry.Procedure entry = (Entry.Procedure) procedure.orElseThrow().header().entry();
      run(procedure.get(), entry.operands().stream().map(inputs::get).toList(), procedure);
      done.put(step, inputs.get(call.operation().overwrites().get(0)));
    } else {
      Call call = (Call) step;
      Streams.forEachPair(
          call.results().stream(), machine.apply(call, inputs, frame).stream(), done::put);
    }
  }

  private List<D> values(List<Node> nodes, Map<Node, D> done, Semantics.Frame<D> frame) {
    return nodes.stream().map(node -> value(node, done, frame)).toList();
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

  private void run(Loop loop, List<D> inputs, Optional<Loop> procedure) {
    Loop.Header header = loop.header();
    if (header.range().isEmpty()) {
      if (isEntered(header.entry(), inputs)) {
        Optional<Loop> inner =
            header.entry() instanceof Entry.Procedure ? Optional.of(loop) : procedure;
        machine.body(loop, inputs, given -> run(loop.body(), p -> whole(loop, p, given), inner));
      }
      return;
    }
    Size.Range range = header.range().get();
    int extent =
        header.axes().get(0).stream()
            .mapToInt(axis -> machine.extent(inputs.get(0), axis))
            .min()
            .orElseThrow();
    int step = (int) Size.Range.first(range.control(), extent, size(range.block()));
    int last =
        range.peeled() ? 1 : range.halved() ? Math.min(1, extent - size(range.block())) : extent;
    List<Integer> starts = new ArrayList<>();
    for (int start = 0; start < last; start += Math.max(1, step)) {
      starts.add(start);
    }
    if (header.mode().isPresent()) {
      Collections.shuffle(starts, random);
    }
    for (int start : header.backward() ? Lists.reverse(starts) : starts) {
      int end = Math.min(start + step, extent);
      machine.body(
          loop,
          inputs,
          given ->
              run(
                  loop.body(),
                  p -> block(given.get(p.index()), header.axes().get(p.index()), p, start, end),
                  procedure));
    }
  }

  private int size(Block block) {
    return block.equals(Block.UNIT) ? 1 : blockSize.applyAsInt(block);
  }

  private boolean isEntered(Entry entry, List<D> inputs) {
    if (entry instanceof Entry.Arm arm) {
      return machine.holds(inputs.get(0)) == arm.first();
    }
    return !(entry instanceof Entry.Base base)
        || machine.extent(inputs.get(0), base.axis()) <= size(base.range().block());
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
