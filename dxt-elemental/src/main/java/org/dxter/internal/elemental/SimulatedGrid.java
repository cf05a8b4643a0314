package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Scalars;
import org.dxter.internal.dla.matrix.Transposition;
import org.dxter.internal.dla.numeric.Dense;
import org.dxter.internal.dla.numeric.Execution;
import org.dxter.internal.dla.numeric.Meaning;
import org.dxter.internal.dla.numeric.Simulator;

/**
 * Runs a graph on six simulated processes, with operands at random alignments and temporaries
 * aligned as the printed code aligns them. A primitive sees only local entries, and what its
 * meaning brings in by {@code fetch(group, X)} or {@code sum(group, X)}.
 */
final class SimulatedGrid implements Simulator<DistributedMatrix> {
  private record Axis(Size size, Dist family) {}

  private final Random random;
  private final Execution execution;
  private final Map<Graph, Alignments> alignments = new HashMap<>();
  private final Map<Axis, Integer> drawn = new HashMap<>();
  private final Set<Axis> tied = new HashSet<>();

  SimulatedGrid(Random random, Execution execution) {
    this.random = random;
    this.execution = execution;
  }

  @Override
  public DistributedMatrix load(Type type, Dense matrix) {
    if (!Matrices.isMatrix(type)) {
      return DistributedMatrix.everywhere(matrix.map(matrix::get));
    }
    List<Dist> dists = Dist.of(type);
    List<Integer> sizes = List.of(matrix.rows().length(), matrix.columns().length());
    return DistributedMatrix.blank(dists, sizes, family -> draw(type, family)).fill(matrix);
  }

  /** Callers align operands as they like, but a panel in a rule was aligned with its partners. */
  private int draw(Type type, Dist family) {
    Axis axis = new Axis(type.sizes().get(Dist.axis(type, family)), family);
    if (Dist.of(type).contains(Dist.STAR)) {
      tied.add(axis);
    }
    if (!tied.contains(axis)) {
      drawn.remove(axis);
    }
    return drawn.computeIfAbsent(axis, key -> random.nextInt(DistributedMatrix.PROCESSES));
  }

  @Override
  public Dense fetch(DistributedMatrix value) {
    return value.whole();
  }

  @Override
  public DistributedMatrix number(double value) {
    return DistributedMatrix.everywhere(Dense.scalar(new Complex(value)));
  }

  @Override
  public int extent(DistributedMatrix value, int axis) {
    return value.sizes().get(axis);
  }

  @Override
  public DistributedMatrix slice(DistributedMatrix value, int axis, int from, int to) {
    return value.slice(axis, from, to);
  }

  @Override
  public DistributedMatrix join(DistributedMatrix first, DistributedMatrix second, int axis) {
    return first.join(second, axis);
  }

  @Override
  public double real(DistributedMatrix number) {
    return number.whole().get(0, 0).getReal();
  }

  @Override
  public boolean holds(DistributedMatrix number) {
    return Scalars.holds(number.whole().get(0, 0));
  }

  @Override
  public List<DistributedMatrix> apply(
      Call call, List<DistributedMatrix> inputs, Frame<DistributedMatrix> frame) {
    if (call.isView()) {
      return List.of(
          Matrices.isScalar(call.type())
              ? DistributedMatrix.everywhere(
                  Meaning.view(call, Lists.transform(inputs, DistributedMatrix::whole)))
              : inputs.get(0).view(call.operation().name()));
    }
    List<DistributedMatrix> targets =
        Simulator.results(
            call, inputs, fresh -> blank(fresh, inputs, family -> alignment(fresh, family, frame)));
    if (!call.isTemporary()) {
      run(call, inputs, targets);
    }
    return targets;
  }

  private void run(Call call, List<DistributedMatrix> inputs, List<DistributedMatrix> targets) {
    DistributedMatrix target = targets.get(0);
    // A step that yields a scalar or several results, moves a corner, or takes a diagonal or
    // pivots, is a parallel
    // routine, which communicates as it needs.
    if (call.isInterface()
        || call.isArithmetic()
        || Matrices.isScalar(call.type())
        || targets.size() > 1
        || call.operation().applies("with_corner")
        || call.operandTypes().stream().anyMatch(type -> type.sizes().size() == 1)) {
      List<Dense> wholes = targets.stream().map(DistributedMatrix::whole).toList();
      new Meaning(call, inputs.stream().map(DistributedMatrix::whole).toList(), execution)
          .into(wholes);
      Streams.forEachPair(targets.stream(), wholes.stream(), DistributedMatrix::fill);
    } else if (call.operation().role() == Operation.Role.CONVERSION) {
      // A conversion's claim holds for aligned ends. Others cost an exchange, but are as right.
      DistributedMatrix aligned = blank(call, inputs, inputs.get(0)::alignment);
      target.fill(runLocally(call, inputs, aligned).whole());
    } else {
      runLocally(call, inputs, target);
    }
  }

  private int alignment(Node temporary, Dist family, Frame<DistributedMatrix> frame) {
    return alignments
        .computeIfAbsent(frame.graph(), Alignments::new)
        .anchor(temporary, family)
        .map(operand -> frame.parameters().apply(operand).alignment(family))
        .orElse(0);
  }

  /** Storage for a call's result, whose sizes are among those of its operands. */
  private static DistributedMatrix blank(
      Node result, List<DistributedMatrix> inputs, ToIntFunction<Dist> alignment) {
    if (Matrices.isScalar(result.type())) {
      return DistributedMatrix.everywhere(Dense.scalar(Complex.NaN));
    }
    Map<Size, Integer> known = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      List<Size> sizes = result.step().inputs().get(i).type().sizes();
      for (int axis = 0; axis < sizes.size(); axis++) {
        known.put(sizes.get(axis), inputs.get(i).sizes().get(axis));
      }
    }
    return DistributedMatrix.blank(
        Dist.of(result.type()),
        result.type().sizes().stream()
            .map(
                size ->
                    known.containsKey(size)
                        ? known.get(size)
                        : (int)
                            size.at(
                                atom ->
                                    atom.constant()
                                        .orElseGet(() -> requireNonNull(known.get(atom)))))
            .toList(),
        alignment);
  }

  private DistributedMatrix runLocally(
      Call call, List<DistributedMatrix> inputs, DistributedMatrix target) {
    for (int each = 0; each < DistributedMatrix.PROCESSES; each++) {
      int process = each;
      Dense local = target.locals().get(process);
      List<Dense> operands = inputs.stream().map(input -> input.locals().get(process)).toList();
      new Meaning(call, operands, execution, e -> collective(e, call, inputs, process, local))
          .into(List.of(local));
    }
    return target;
  }

  /** The entries of a matrix that a process needs for its part of the result. */
  private static Dense collective(
      Expr.Apply e, Call call, List<DistributedMatrix> inputs, int process, Dense shape) {
    KnownEntries holdings = holdings(e, call, inputs);
    return shape.map(
        (i, j) ->
            holdings
                .at(process, shape.rows().global(i), shape.columns().global(j))
                .orElse(Complex.NaN));
  }

  private static KnownEntries holdings(Expr expr, Call call, List<DistributedMatrix> inputs) {
    if (expr instanceof Expr.Apply e && e.arguments().size() == 2) {
      String group = e.argument(0).toString();
      if (e.function().equals("fetch")) {
        return holdings(e.argument(1), call, inputs).fetched(group);
      } else if (e.function().equals("sum")) {
        return holdings(e.argument(1), call, inputs).summed(group);
      }
    }
    return operand(expr, call, inputs)::held;
  }

  private static DistributedMatrix operand(Expr expr, Call call, List<DistributedMatrix> inputs) {
    if (expr instanceof Expr.Apply view
        && Transposition.ofView(view.function()) != Transposition.PLAIN) {
      return operand(view.argument(0), call, inputs).view(view.function());
    }
    int position = call.operation().position(expr.toString());
    if (position < 0) {
      throw new Diagnostic("nothing gives a meaning to " + expr);
    }
    return inputs.get(position);
  }
}
