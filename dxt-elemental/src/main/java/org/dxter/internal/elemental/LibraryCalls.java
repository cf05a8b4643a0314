package org.dxter.internal.elemental;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.dispatch.Quantity;
import org.dxter.internal.codegen.dispatch.Quantity.Variable;
import org.dxter.internal.codegen.dispatch.Sample;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;

/**
 * The calls that a distributed library's routines tell apart: by sizes, grid, type, and the prices
 * of communication. There are too many combinations to try all, so a fixed seed draws some.
 */
final class LibraryCalls implements Dispatch.Calls {
  private static final Variable ROWS = Variable.parameter("r");
  private static final Variable COLUMNS = Variable.parameter("c");
  private static final Variable COMPLEX = Variable.parameter("complex");
  private static final Variable GAMMA = Variable.parameter("per_flop");
  private static final ImmutableList<Variable> NETWORK =
      ImmutableList.of(Variable.parameter("latency"), Variable.parameter("per_word"));

  /** The rows or columns of a grid that stand for each class, and the classes' ends. */
  private static final ImmutableList<Double> SIDES = ImmutableList.of(1.0, 2.0, 4.0, 12.0, 40.0);

  private static final ImmutableList<Double> SIDE_EDGES = ImmutableList.of(1.0, 2.0, 6.0, 22.0);

  private static final int SAMPLES = 2000;

  /** For the calls that are drawn, and for those that were searched for. */
  private static final double LOOSE = 0.03;

  private static final double TIGHT = 0.005;

  private final KnowledgeBase knowledge;
  private final Map<Generator, Sample.Machine> own = new ConcurrentHashMap<>();
  private final List<Sample.Machine> machines = new ArrayList<>();
  private final Map<List<String>, List<Sample>> samples = new ConcurrentHashMap<>();

  /** Each grid is tried at the library's own prices with both types, and once at other prices. */
  LibraryCalls(KnowledgeBase knowledge) {
    this.knowledge = knowledge;
    Random random = new Random(1);
    for (List<Double> grid : Lists.cartesianProduct(SIDES, SIDES)) {
      double rows = grid.get(0);
      double columns = grid.get(1);
      if (rows <= 16 * columns && columns <= 16 * rows) {
        machines.add(machine(rows, columns, 0, () -> 1));
        machines.add(machine(rows, columns, 1, () -> 1));
        machines.add(
            machine(rows, columns, random.nextInt(2), () -> Math.pow(10, random.nextInt(3) - 1)));
      }
    }
  }

  private Sample.Machine machine(
      double rows, double columns, double complex, DoubleSupplier factors) {
    Map<String, Double> parameters = new HashMap<>();
    parameters.put(ROWS.name(), rows);
    parameters.put(COLUMNS.name(), columns);
    parameters.put(COMPLEX.name(), complex);
    parameters.put(GAMMA.name(), value(GAMMA));
    NETWORK.forEach(price -> parameters.put(price.name(), value(price) * factors.getAsDouble()));
    return Sample.Machine.of(knowledge, parameters);
  }

  private double value(Variable parameter) {
    return Machines.value(knowledge, parameter.name());
  }

  private static List<Double> powersOfTwo(int from, int to) {
    return IntStream.rangeClosed(from, to).mapToObj(power -> Math.pow(2, power)).toList();
  }

  /** Which operand should stay still depends on which is largest, so ratios tell the most. */
  @Override
  public List<Quantity> quantities(Generated routine) {
    List<Variable> sizes = routine.seed().sizes().stream().map(Variable::size).toList();
    List<Quantity> quantities = new ArrayList<>();
    for (int i = 0; i < sizes.size(); i++) {
      quantities.add(Quantity.of(sizes.get(i), powersOfTwo(4, 16)));
      for (Variable other : sizes.subList(0, i)) {
        quantities.add(Quantity.ratio(other, sizes.get(i), powersOfTwo(-8, 8)));
      }
    }
    quantities.add(Quantity.of(ROWS, SIDE_EDGES));
    quantities.add(Quantity.of(COLUMNS, SIDE_EDGES));
    quantities.add(Quantity.of(COMPLEX, List.of(0.0)));
    for (Variable price : value(GAMMA) > 0 ? NETWORK : List.<Variable>of()) {
      double own = value(price) / value(GAMMA);
      quantities.add(Quantity.ratio(price, GAMMA, List.of(0.3 * own, 3 * own)));
    }
    return quantities;
  }

  /** The calls that were drawn, and those that were searched for, at a few scales. */
  @Override
  public List<Sample> samples(Routine routine) {
    Program seed = routine.first().seed();
    List<Sample> all = new ArrayList<>(samples.computeIfAbsent(seed.sizes(), this::draw));
    for (Generator searched : routine.machines()) {
      Sample.Machine machine =
          own.computeIfAbsent(
              searched,
              key ->
                  machine(
                      (double) key.parameter(ROWS.name()),
                      (double) key.parameter(COLUMNS.name()),
                      (double) key.parameter(COMPLEX.name()),
                      () -> 1));
      for (Map<String, Long> shape :
          routine.first().target().libraries().libraryShapes(searched, seed)) {
        for (int part : List.of(1, 2, 4, 16)) {
          all.add(machine.at(Maps.transformValues(shape, size -> Math.max(1, size / part)), TIGHT));
        }
      }
    }
    return all;
  }

  /** The largest size suits the grid. Half of the others are as large, and the rest smaller. */
  private List<Sample> draw(List<String> sizes) {
    Random random = new Random(sizes.size());
    List<Sample> drawn = new ArrayList<>();
    for (int i = 0; i < SAMPLES; i++) {
      Sample.Machine machine = machines.get(i % machines.size());
      double side = Math.sqrt(machine.parameter(ROWS) * machine.parameter(COLUMNS));
      double large = side * 50 * Math.pow(200, random.nextDouble());
      DoubleSupplier fraction = () -> Math.pow(200, Math.min(0, 1 - 2 * random.nextDouble()));
      drawn.add(
          machine.at(
              Machines.sizes(sizes, name -> (long) Math.ceil(large * fraction.getAsDouble())),
              LOOSE));
    }
    return drawn;
  }

  /** Its own grid, at sizes within a factor of the root of 2. */
  @Override
  public Map<Variable, Range<Double>> servedBy(Generated kept) {
    List<Long> grid = kept.choice().orElseThrow().workers().extents();
    Map<Variable, Range<Double>> calls = new HashMap<>();
    calls.put(ROWS, Range.singleton((double) grid.get(0)));
    calls.put(COLUMNS, Range.singleton((double) grid.get(1)));
    calls.put(COMPLEX, Range.singleton(kept.settings().isComplex() ? 1.0 : 0.0));
    kept.sizes()
        .forEach(
            (name, n) ->
                calls.put(
                    Variable.size(name),
                    Range.closed(Math.ceil(n / Math.sqrt(2)), Math.floor(n * Math.sqrt(2)))));
    return calls;
  }
}
