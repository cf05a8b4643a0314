package org.dxter.internal.core.run;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;

/**
 * Gives operations their meaning on data of type D. Like printed code, it works in place: a step
 * changes the operand that it overwrites, and views and blocks share their operand's storage.
 */
public interface Semantics<D> {
  /** A graph being run, and the data that its parameters stand for. */
  record Frame<D>(Graph graph, Function<Node.Parameter, D> parameters) {}

  D number(double value);

  /** The results of a step, or a view. The inputs include a destination, if the call has one. */
  List<D> apply(Call call, List<D> inputs, Frame<D> frame);

  int extent(D value, int axis);

  /** The entries whose index along an axis is at least {@code from} and below {@code to}. */
  D slice(D value, int axis, int from, int to);

  /** Two blocks as one, of which the second follows the first along an axis. */
  D join(D first, D second, int axis);

  /** The real part of a number. */
  double real(D number);

  /** Whether a number is not zero. */
  boolean holds(D number);

  /**
   * Runs the steps of a graph. This and the next two are for a machine that follows the control.
   */
  default void graph(Frame<D> frame, Runnable steps) {
    steps.run();
  }

  /** Hears that a call or a loop is next. */
  default void step(Node step, List<D> inputs) {}

  /** Runs a loop's body once, on these inputs of the loop. */
  default void body(Loop loop, List<D> inputs, Consumer<List<D>> run) {
    run.accept(inputs);
  }
}
