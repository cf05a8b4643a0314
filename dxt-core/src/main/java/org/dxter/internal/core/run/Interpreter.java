package org.dxter.internal.core.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;

/**
 * Runs a graph in the order that its code is printed in, except that the iterations of a loop that
 * has a mode are shuffled.
 */
public record Interpreter<D>(Semantics<D> machine, ToIntFunction<Block> blockSize, Random random) {
  /** The data of the graph's results. */
  public List<D> run(Graph graph, Function<Node.Parameter, D> parameters) {
    Semantics.Frame<D> frame = new Semantics.Frame<>(graph, parameters);
    Map<Node, D> done = new HashMap<>();
    for (Node step : Schedule.of(graph)) {
      List<D> inputs = values(step.inputs(), done, frame);
      if (step instanceof Loop loop) {
        run(loop, inputs);
      } else {
        done.put(step, machine.apply((Call) step, inputs, frame));
      }
    }
    return values(graph.results(), done, frame);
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
      return machine.apply(view, values(view.inputs(), done, frame), frame);
    }
    return requireNonNull(done.get(node));
  }

  private void run(Loop loop, List<D> inputs) {
    Loop.Header header = loop.header();
    if (header.range().isEmpty()) {
      run(loop.body(), parameter -> inputs.get(parameter.index()));
      return;
    }
    int extent = machine.extent(inputs.get(0), header.axes().get(0).get(0));
    int block = blockSize.applyAsInt(header.range().get().block());
    List<Integer> starts = new ArrayList<>();
    for (int start = 0; start < (header.range().get().peeled() ? 1 : extent); start += block) {
      starts.add(start);
    }
    if (header.mode().isPresent()) {
      Collections.shuffle(starts, random);
    }
    for (int start : header.backward() ? Lists.reverse(starts) : starts) {
      int[] edges = {0, start, Math.min(start + block, extent), extent};
      run(loop.body(), p -> block(inputs.get(p.index()), header.axes().get(p.index()), p, edges));
    }
  }

  private D block(D whole, List<Integer> axes, Node.Parameter parameter, int[] edges) {
    D block = whole;
    for (int i = 0; i < axes.size(); i++) {
      int index = parameter.part().charAt(i) - '0';
      block = machine.slice(block, axes.get(i), edges[index], edges[index + 1]);
    }
    return block;
  }
}
