package org.dxter.internal.dla.numeric;

import com.google.common.collect.ImmutableList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Algorithms;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Random operands for a graph of interfaces. The draws of those interfaces shape them.
 *
 * <p>Entries that are not stored hold NaN, which shows a read, or a marker, which shows a write.
 */
record Samples(Algorithms algorithms, Map<String, Node.Parameter> operands, Graph graph) {
  /** Multiples of the usual scalars, which lie near 2, or else exact values. */
  private static final ImmutableList<UnaryOperator<Complex>> SCALARS =
      ImmutableList.of(
          x -> x,
          x -> x.multiply(0.4),
          x -> Complex.ZERO,
          x -> x.multiply(-0.01),
          x -> Complex.ONE,
          x -> x.multiply(50),
          x -> Complex.ONE.negate(),
          x -> x.multiply(-1.5));

  private static final Complex MARKER = new Complex(-7777);

  /** How many variants it takes to meet every draw and, if asked, every sort of scalar. */
  int variants(boolean scalars) {
    boolean varied =
        scalars && operands.values().stream().anyMatch(x -> Matrices.isScalar(x.type()));
    return graph.nodes(Call.class).stream()
        .mapToInt(call -> call.operation().contract().draws().size())
        .reduce(varied ? SCALARS.size() : 1, Math::max);
  }

  Map<Node.Parameter, Dense> draw(Trial trial, int variant) {
    Random random = new Random(trial.number());
    SplittableRandom sorts = new SplittableRandom(trial.number());
    Map<Node.Parameter, Dense> data = new LinkedHashMap<>();
    for (Node.Parameter operand : operands.values()) {
      Dense usual = sample(operand, trial, random);
      // Each scalar goes through all sorts but the first, from a start of its own.
      int sort = variant == 0 ? 0 : 1 + (variant + sorts.nextInt(1 << 16)) % (SCALARS.size() - 1);
      boolean scalar = Matrices.isScalar(operand.type());
      data.put(operand, scalar ? Dense.scalar(SCALARS.get(sort).apply(usual.get(0, 0))) : usual);
    }
    Execution execution = new Execution(algorithms, trial.givenUnit());
    for (Call call : graph.nodes(Call.class)) {
      List<Contract.Draw> draws = call.operation().contract().draws();
      Graph views = new Graph(call.operands().stream().map(Samples::original).toList());
      if (!draws.isEmpty() && views.nodes(Call.class).stream().allMatch(Call::isView)) {
        Contract.Draw draw = draws.get((trial.number() / 2 + variant) % draws.size());
        execution.draw(call, execution.run(views, data::get), draw);
      }
    }
    return data;
  }

  /** A value as it was before any step overwrote it. */
  private static Node original(Node value) {
    if (value instanceof Node.Combine combine) {
      return original(combine.before());
    } else if (value instanceof Call view && view.isView()) {
      return view.on(view.inputs().stream().map(Samples::original).toList());
    }
    return value.overwritten().isEmpty() ? value : original(value.overwritten().get(0));
  }

  /** A large diagonal keeps inverses well conditioned and Hermitian matrices positive definite. */
  private Dense sample(Node.Parameter operand, Trial trial, Random random) {
    Type type = operand.type();
    Supplier<Complex> entry =
        () ->
            new Complex(random.nextDouble(-1, 1), trial.isComplex() ? random.nextDouble(-1, 1) : 0);
    if (Matrices.isScalar(type)) {
      Complex value = entry.get().add(2);
      return Dense.scalar(type.is("real") ? new Complex(value.getReal()) : value);
    }
    if (!Matrices.isMatrix(type) && !type.is("diagonal") && !type.is("pivots")) {
      throw new Diagnostic(
          "checks have no data of kind " + type.kind() + "; a vector is a matrix[n, 1]");
    }
    int rows = trial.size(type.sizes().get(0));
    Dense.Axis down = Dense.Axis.whole(rows);
    if (type.is("diagonal")) {
      return Dense.of(
          down, Dense.Axis.whole(1), (i, j) -> new Complex(random.nextDouble(0.5, 1.5)));
    } else if (type.is("pivots")) {
      int reach = Math.max(rows, reach(operand, trial));
      return Dense.of(down, Dense.Axis.whole(1), (i, j) -> new Complex(random.nextInt(reach - i)));
    }
    Structure structure = Structure.of(type, trial.givenUnit());

    return Dense.of(
        down,
        Dense.Axis.whole(trial.size(type.sizes().get(1))),
        (i, j) -> {
          if (!structure.stores(i - j)) {
            return trial.number() / 2 % 2 == 0 ? Complex.NaN : MARKER;
          } else if (i != j) {
            return entry.get().divide(Math.max(1, rows / 2));
          }
          return type.is("hermitian")
              ? new Complex(random.nextDouble(100, 200))
              : entry.get().add(4);
        });
  }

  /**
   * The number of rows that some pivots may name: the least of the matrices that they go with.
   * Pivots that are as many as a matrix has columns may be for those.
   */
  private int reach(Node.Parameter pivots, Trial trial) {
    return graph.nodes(Call.class).stream()
        .filter(call -> call.operands().stream().anyMatch(each -> each.home().equals(pivots)))
        .flatMap(call -> call.operandTypes().stream())
        .filter(Matrices::isMatrix)
        .map(Type::sizes)
        .mapToInt(
            sides ->
                trial.size(sides.get(sides.get(1).equals(pivots.type().sizes().get(0)) ? 1 : 0)))
        .min()
        .orElse(0);
  }
}
