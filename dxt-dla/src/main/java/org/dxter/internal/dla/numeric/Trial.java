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
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.run.Interpreter;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Runs two graphs on the same random operands and compares all that they leave behind.
 *
 * <p>Entries that are not stored hold NaN, which shows a read, or a marker, which shows a write.
 * The trial's number picks which, and also real or complex data and a unit diagonal or not.
 */
public final class Trial {
  /** The number of trials that covers every combination of those choices. */
  public static final int KINDS = 8;

  private static final Complex MARKER = new Complex(-7777);
  private static final double TOLERANCE = 1e-11;

  /** A graph, and the machine that is to run it. */
  public record Side(Graph graph, Simulator.Factory machine) {}

  private final int number;
  private final Map<String, Node.Parameter> operands;
  private final Map<Size, Integer> sizes;
  private final ToIntFunction<Block> blockSize;
  private final Map<Node.Parameter, Dense> data = new LinkedHashMap<>();

  public Trial(
      int number,
      Map<String, Node.Parameter> operands,
      ToIntFunction<Size> extent,
      ToIntFunction<Block> blockSize) {
    this.number = number;
    this.operands = operands;
    this.blockSize = blockSize;
    this.sizes =
        Maps.toMap(
            operands.values().stream()
                .flatMap(p -> p.type().sizes().stream())
                .flatMap(Size::atoms)
                .distinct()
                .toList(),
            size -> size.constant().orElseGet(() -> extent.applyAsInt(size)));
    Random random = new Random(number);
    operands.values().forEach(operand -> data.put(operand, sample(operand.type(), random)));
  }

  private Trial(Trial like, BiFunction<Node.Parameter, Dense, Dense> change) {
    number = like.number;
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

  private Complex poison() {
    return number / 2 % 2 == 0 ? Complex.NaN : MARKER;
  }

  boolean givenUnit() {
    return number / 4 % 2 == 1;
  }

  /**
   * A large diagonal keeps inverses well conditioned and Hermitian matrices positive definite. It
   * would leave pivoting nothing to do.
   */
  private Dense sample(Type type, Random random) {
    Supplier<Complex> entry =
        () -> new Complex(random.nextDouble(-1, 1), isComplex() ? random.nextDouble(-1, 1) : 0);
    if (Matrices.isScalar(type)) {
      Complex value = entry.get().add(2);
      return Dense.scalar(type.is("real") ? new Complex(value.getReal()) : value);
    }
    if (!Matrices.isMatrix(type) && !type.is("diagonal") && !type.is("pivots")) {
      throw new Diagnostic(
          "checks have no data of kind " + type.kind() + "; a vector is a matrix[n, 1]");
    }
    Structure structure = Structure.of(type, givenUnit());
    int rows = size(type.sizes().get(0));
    if (type.is("diagonal")) {
      return Dense.of(
          Dense.Axis.whole(rows),
          Dense.Axis.whole(1),
          (i, j) -> new Complex(random.nextDouble(0.5, 1.5)));
    } else if (type.is("pivots")) {
      return Dense.of(
          Dense.Axis.whole(rows),
          Dense.Axis.whole(1),
          (i, j) -> new Complex(random.nextInt(rows - i)));
    }
    boolean pivoted = operands.values().stream().anyMatch(each -> each.type().is("pivots"));
    int columns = size(type.sizes().get(1));
    return Dense.of(
        Dense.Axis.whole(rows),
        Dense.Axis.whole(columns),
        (i, j) -> {
          if (!structure.stores(i - j)) {
            return poison();
          } else if (i != j || (pivoted && type.is("matrix"))) {
            return entry.get().divide(Math.max(1, rows / 2));
          }
          return type.is("hermitian")
              ? new Complex(random.nextDouble(100, 200))
              : entry.get().add(4);
        });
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
    List<Dense> wanted = run(expected);
    List<Dense> found = run(actual);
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
    } catch (Algebra.Singular singular) {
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
    return run(side.graph(), side.machine().create(random, givenUnit()), random);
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
