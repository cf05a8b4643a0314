package org.dxter.internal.dla.numeric;

import com.google.common.collect.ImmutableList;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;

/**
 * Operands, and what the JVM makes of them by a seed's definition, for a native driver that has no
 * library to compare with. {@code recorded.hpp} reads them, and describes their order.
 */
public final class Recording {
  /** Around the block sizes and tiles of the drivers. */
  private static final ImmutableList<Integer> EDGES =
      ImmutableList.of(0, 1, 4, 5, 6, 23, 25, 47, 48, 49);

  /** More than two of those blocks, and still quick in the JVM. */
  private static final int LARGE = 101;

  private final DoubleStream.Builder numbers = DoubleStream.builder();

  private Recording() {}

  public static byte[] of(Specification specification) {
    Recording recording = new Recording();
    Program seed = specification.definition();
    UnaryOperator<Trial> scaling = specification.scaling();
    Random random = new Random(0);
    for (int number = 0; number < 4 * Trial.KINDS; number++) {
      // Real and complex data, each with and without a unit diagonal.
      boolean large = number < Trial.KINDS && number % 4 < 2;
      // Some seeds need tall matrices and others wide ones, so the sizes fall or rise.
      int slope = number < 4 ? -3 : 3;
      ToIntFunction<Size> extent =
          size ->
              large
                  ? LARGE + 12 + slope * (seed.sizes().indexOf("" + size) % 5)
                  : EDGES.get(random.nextInt(EDGES.size()));
      Trial trial =
          scaling.apply(new Trial(specification.samples(seed), number, 0, extent, block -> LARGE));
      recording.add(specification, trial.with((operand, x) -> portable(x)));
    }
    double[] all = recording.numbers.build().toArray();
    ByteBuffer bytes =
        ByteBuffer.allocate(Double.BYTES * all.length).order(ByteOrder.nativeOrder());
    bytes.asDoubleBuffer().put(all);
    return bytes.array();
  }

  /** Data that single precision holds exactly. */
  private static Dense portable(Dense x) {
    return x.map(
        (i, j) -> new Complex((float) x.get(i, j).getReal(), (float) x.get(i, j).getImaginary()));
  }

  /** Leaves out a trial whose results say nothing. */
  private void add(Specification specification, Trial trial) {
    Program seed = specification.definition();
    Optional<List<Double>> slacks = trial.slacks(specification.side(), seed.operands().size());
    if (slacks.isEmpty() || specification.broken(trial).isPresent()) {
      return;
    }
    List<Dense> after = trial.run(specification.side());
    numbers.add(trial.isComplex() ? 1 : 0).add(trial.givenUnit() ? 1 : 0);
    seed.sizes().forEach(name -> numbers.add(trial.size(new Size.Symbol(name))));
    for (int k = 0; k < seed.operands().size(); k++) {
      numbers.add(slacks.get().get(k));
      add(trial.data().get(k));
      add(after.get(k));
    }
  }

  private void add(Dense x) {
    for (int j = 0; j < x.columns().length(); j++) {
      for (int i = 0; i < x.rows().length(); i++) {
        numbers.add(x.get(i, j).getReal()).add(x.get(i, j).getImaginary());
      }
    }
  }
}
