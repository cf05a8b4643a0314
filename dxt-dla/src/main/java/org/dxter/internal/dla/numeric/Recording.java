package org.dxter.internal.dla.numeric;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;

/**
 * Operands, and what the JVM makes of them by a seed's definition, for a native driver that has no
 * library to compare with. {@code recorded.hpp} reads them, and describes their order.
 */
public final class Recording {
  /**
   * How much is recorded.
   *
   * @param large the trials whose sizes are about {@code order}. The others draw theirs from the
   *     edges
   */
  public record Effort(int trials, Set<Integer> large, int order, List<Integer> edges) {
    /** Around the drivers' block sizes and tiles, and more than two blocks in the large trials. */
    public static final Effort THOROUGH =
        new Effort(
            4 * Trial.KINDS, Set.of(0, 1, 4, 5), 113, List.of(0, 1, 4, 5, 6, 23, 25, 47, 48, 49));

    /** Small enough to keep in a project, and still more than one block. */
    public static final Effort BRIEF =
        new Effort(Trial.KINDS, Set.of(0, 5), 53, List.of(0, 1, 4, 5, 6));
  }

  private final StringBuilder text = new StringBuilder();

  private final List<String> sizes;

  private Recording(List<String> sizes) {
    this.sizes = sizes;
  }

  /** Each case starts with these sizes, which are those of the code under test. */
  public static String of(Specification specification, List<String> sizes, Effort effort) {
    Recording recording = new Recording(sizes);
    Program seed = specification.definition();
    UnaryOperator<Trial> scaling = specification.scaling();
    Random random = new Random(0);
    for (int number = 0; number < effort.trials(); number++) {
      boolean large = effort.large().contains(number);
      // Some seeds need tall matrices and others wide ones, so the sizes fall or rise.
      int slope = number < 4 ? -3 : 3;
      ToIntFunction<Size> extent =
          size ->
              large
                  ? effort.order() + slope * (seed.sizes().indexOf("" + size) % 5)
                  : effort.edges().get(random.nextInt(effort.edges().size()));
      Trial trial =
          scaling.apply(
              new Trial(specification.samples(seed), number, 0, extent, block -> effort.order()));
      recording.add(specification, trial.with((operand, x) -> portable(x)));
    }
    return recording.text.toString();
  }

  /** Data that single precision holds exactly. */
  private static Dense portable(Dense x) {
    return x.map(
        (i, j) -> new Complex((float) x.get(i, j).getReal(), (float) x.get(i, j).getImaginary()));
  }

  /** Leaves out a trial whose results say nothing. */
  private void add(Specification specification, Trial trial) {
    Program seed = specification.definition();
    Optional<List<Double>> slacks =
        specification.admits(trial)
            ? trial.slacks(specification.side(), seed.operands().size())
            : Optional.empty();
    if (slacks.isEmpty() || specification.broken(trial).isPresent()) {
      return;
    }
    List<Dense> after = trial.run(specification.side());
    text.append(trial.isComplex() ? 1 : 0).append(' ').append(trial.givenUnit() ? 1 : 0);
    for (Size size : Lists.transform(sizes, Size.Symbol::new)) {
      text.append(' ').append(size.constant().orElseGet(() -> trial.size(size)));
    }
    text.append('\n');
    List<Node.Parameter> operands = List.copyOf(seed.operands().values());
    for (int k = 0; k < operands.size(); k++) {
      add(slacks.get().get(k));
      add(trial.data().get(k), trial.isComplex());
      if (seed.writes(operands.get(k))) {
        add(after.get(k), trial.isComplex());
      }
    }
  }

  private void add(Dense x, boolean complex) {
    for (int j = 0; j < x.columns().length(); j++) {
      for (int i = 0; i < x.rows().length(); i++) {
        add(x.get(i, j).getReal());
        if (complex) {
          add(x.get(i, j).getImaginary());
        }
      }
      text.append('\n');
    }
  }

  /** Hexadecimal is exact, and the same in every JVM. */
  private void add(double number) {
    text.append(Double.toHexString(number)).append(' ');
  }
}
