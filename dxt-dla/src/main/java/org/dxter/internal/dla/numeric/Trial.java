package org.dxter.internal.dla.numeric;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Algorithms;
import org.dxter.internal.core.run.Interpreter;

/**
 * Runs two graphs on the same random operands and compares all that they leave behind.
 *
 * <p>The trial's number picks real or complex data, what the entries hold that are not stored, and
 * a unit diagonal or not.
 */
public final class Trial {
  /** The number of trials that covers every combination of those choices. */
  public static final int KINDS = 8;

  private static final double TOLERANCE = 1e-11;

  /** A graph, and the machine that is to run it. */
  public record Side(Graph graph, Simulator.Factory machine) {}

  private final int number;
  private final Algorithms algorithms;
  private final Map<String, Node.Parameter> operands;
  private final Map<Size, Integer> sizes;
  private final ToIntFunction<Block> blockSize;
  private final Map<Node.Parameter, Dense> data = new LinkedHashMap<>();

  /** The variant picks among the sorts of data that {@link Samples} has. */
  Trial(
      Samples samples,
      int number,
      int variant,
      ToIntFunction<Size> extent,
      ToIntFunction<Block> blockSize) {
    this.number = number;
    this.algorithms = samples.algorithms();
    this.operands = samples.operands();
    this.blockSize = blockSize;
    this.sizes =
        Maps.toMap(
            operands.values().stream()
                .flatMap(p -> p.type().sizes().stream())
                .flatMap(Size::atoms)
                .distinct()
                .toList(),
            size -> size.constant().orElseGet(() -> extent.applyAsInt(size)));
    data.putAll(samples.draw(this, variant));
  }

  private Trial(Trial like, BiFunction<Node.Parameter, Dense, Dense> change) {
    number = like.number;
    algorithms = like.algorithms;
    operands = like.operands;
    sizes = like.sizes;
    blockSize = like.blockSize;
    like.data.forEach((operand, x) -> data.put(operand, change.apply(operand, x)));
  }

  /** The same trial on changed data. Pivots stay as they are. */
  Trial with(BiFunction<Node.Parameter, Dense, Dense> change) {
    return new Trial(
        this, (operand, x) -> operand.type().is("pivots") ? x : change.apply(operand, x));
  }

  List<Dense> data() {
    return List.copyOf(data.values());
  }

  int size(Size size) {
    return (int) size.at(atom -> requireNonNull(sizes.get(atom)));
  }

  boolean isComplex() {
    return number % 2 == 1;
  }

  int number() {
    return number;
  }

  boolean givenUnit() {
    return number / 4 % 2 == 1;
  }

  /** The first difference between what two sides leave in the operands and the results. */
  public Optional<String> compare(Side expected, Side actual) {
    return compare(
        expected,
        actual,
        Collections.nCopies(operands.size() + expected.graph().results().size(), 0.0));
  }

  /** The same for as many operands as there are slacks, by which their entries may differ more. */
  Optional<String> compare(Side expected, Side actual, List<Double> slacks) {
    List<Node> steps = Schedule.of(expected.graph());
    if (!(steps.size() == 1
        && steps.get(0) instanceof Call call
        && !call.operation().contract().equations().isEmpty())) {
      return difference(expected, run(expected), run(actual), slacks);
    }
    List<Dense> found = run(actual);
    boolean fixed = !call.operation().contract().algorithm().isEmpty();
    return difference(expected, fixed ? run(expected) : accepted(call, found), found, slacks)
        .or(() -> violation(call, found));
  }

  /** Which of a call's equations a side fails, by what it has left behind. */
  private Optional<String> violation(Call call, List<Dense> found) {
    Execution execution = execution();
    List<Dense> results = new ArrayList<>(views(call.overwritten(), found));
    call.fresh().forEach(fresh -> results.add(found.get(operands.size() + results.size())));
    return execution
        .violation(call, execution.values(call, views(call.operands(), data())), results)
        .map(why -> why + ", " + this);
  }

  /** What a call that has only equations may leave: any results, and all else as it was. */
  private List<Dense> accepted(Call call, List<Dense> found) {
    List<Dense> wanted = new ArrayList<>(Lists.transform(data(), Dense::copy));
    for (Node target : call.overwritten()) {
      execution()
          .value(target.type(), views(List.of(target), wanted).get(0))
          .assign(views(List.of(target), found).get(0));
    }
    wanted.addAll(found.subList(wanted.size(), found.size()));
    return wanted;
  }

  /** The values of some views of the operands, given those of the operands. */
  private List<Dense> views(List<Node> views, List<Dense> values) {
    List<Node.Parameter> order = List.copyOf(data.keySet());
    return execution().run(new Graph(views), operand -> values.get(order.indexOf(operand)));
  }

  private Optional<String> difference(
      Side expected, List<Dense> wanted, List<Dense> found, List<Double> slacks) {
    List<String> names = new ArrayList<>(operands.keySet());
    List<Node> values = new ArrayList<>(operands.values());
    for (Node result : expected.graph().results()) {
      names.add("the result");
      values.add(result);
    }
    for (int k = 0; k < slacks.size(); k++) {
      Structure structure = Structure.of(values.get(k).type(), givenUnit());
      Optional<String> difference =
          difference(structure, wanted.get(k), found.get(k), slacks.get(k));
      if (difference.isPresent()) {
        return Optional.of(names.get(k) + " " + difference.get() + ", " + this);
      }
    }
    return Optional.empty();
  }

  /**
   * For each of the first operands, some multiple of what a change in the last bits of the data
   * does to it. Empty if that is so much that a comparison would say nothing.
   */
  Optional<List<Double>> slacks(Side side, int count) {
    try {
      return sensitivities(side, count);
    } catch (Algebra.Singular | Interpreter.Endless unfinished) {
      return Optional.empty();
    }
  }

  private Optional<List<Double>> sensitivities(Side side, int count) {
    Random random = new Random(number);
    List<Dense> exact = run(side);
    List<Dense> nudged =
        with((operand, x) ->
                x.map((i, j) -> x.get(i, j).multiply(1 + random.nextDouble(-1e-15, 1e-15))))
            .run(side);
    List<Double> slacks = new ArrayList<>();
    for (Node.Parameter operand : Iterables.limit(operands.values(), count)) {
      Structure structure = Structure.of(operand.type(), givenUnit());
      Dense a = exact.get(slacks.size());
      Dense b = nudged.get(slacks.size());
      double change = structure.norm(a.map((i, j) -> a.get(i, j).subtract(b.get(i, j))));
      if (!(change <= 1e-9 * structure.norm(a))) {
        return Optional.empty();
      }
      slacks.add(100 * change);
    }
    return Optional.of(slacks);
  }

  /** What a side leaves in the operands, and then its results. */
  List<Dense> run(Side side) {
    Random random = new Random(number);
    return run(side.graph(), side.machine().create(random, execution()), random);
  }

  private Execution execution() {
    return new Execution(algorithms, givenUnit());
  }

  private <D> List<Dense> run(Graph graph, Simulator<D> machine, Random random) {
    Map<Node.Parameter, D> loaded = new LinkedHashMap<>();
    data.forEach((operand, matrix) -> loaded.put(operand, machine.load(operand.type(), matrix)));
    List<D> results = new Interpreter<>(machine, blockSize, random).run(graph, loaded::get);
    return Stream.concat(loaded.values().stream(), results.stream()).map(machine::fetch).toList();
  }

  private static Optional<String> difference(
      Structure structure, Dense wanted, Dense found, double slack) {
    if (!wanted.rows().equals(found.rows()) || !wanted.columns().equals(found.columns())) {
      return Optional.of("has the wrong shape");
    }
    for (int j = 0; j < wanted.columns().length(); j++) {
      for (int i = 0; i < wanted.rows().length(); i++) {
        Complex a = wanted.get(i, j);
        Complex b = found.get(i, j);
        boolean stored = structure.stores(i - j);
        if (stored && a.isNaN()) {
          return Optional.of("is not defined at (%d, %d) on the sample data".formatted(i, j));
        }
        if (stored
            ? !close(a, b) && !(a.subtract(b).abs() <= slack)
            : !a.equals(b) && !close(a, b)) {
          int digits = show(a, 4).equals(show(b, 4)) ? 13 : 4;
          String cause = stored ? "should be " + show(a, digits) : "must not be written";
          return Optional.of(
              "has %s at (%d, %d), which %s".formatted(show(b, digits), i, j, cause));
        }
      }
    }
    return Optional.empty();
  }

  /** False if either is NaN. */
  public static boolean close(Complex a, Complex b) {
    return a.subtract(b).abs() <= TOLERANCE * (1 + a.abs());
  }

  private static String show(Complex z, int digits) {
    String imaginary = z.getImaginary() == 0 || z.isNaN() ? "" : "%+." + digits + "gi";
    return String.format(
        Locale.ROOT, "%." + digits + "g" + imaginary, z.getReal(), z.getImaginary());
  }

  @Override
  public String toString() {
    List<String> shapes = new ArrayList<>();
    operands.forEach(
        (name, operand) -> {
          List<String> extents = Lists.transform(operand.type().sizes(), s -> "" + size(s));
          if (!extents.isEmpty()) {
            shapes.add(name + " " + String.join("x", extents));
          }
        });
    return "with " + (isComplex() ? "complex " : "real ") + String.join(", ", shapes);
  }
}
