package org.dxter.internal.dla.numeric;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Refusal;

/** Runs an implementation on its target's simulator against the seed's plain definition. */
public record Verifier(Vocabulary vocabulary, Simulator.Factory machine) {
  public static final int TRIALS = 6 * Trial.KINDS;

  /** Ill-conditioned cases are left out, but so many with several blocks must remain. */
  private static final int LEAST_LARGE = 4;

  /** The first difference, if there is one. */
  public Optional<String> verify(Program definition, Program implementation) {
    // Small blocks, in the order of the real ones, so that every loop runs several times.
    List<Block> blocks =
        vocabulary.blocks().values().stream().sorted(Comparator.comparing(Block::value)).toList();
    ToIntFunction<Block> blockSize = block -> 5 + 2 * blocks.indexOf(block);
    int largest = 3 + 2 * blocks.size();
    int[] edges = {0, 1, largest - 1, largest, largest + 1, 2 * largest + 3};
    Random random = new Random(0);
    Trial.Side expected = new Trial.Side(definition.graph(), SharedMemory.FACTORY);
    Trial.Side actual = new Trial.Side(implementation.graph(), machine);
    int count = definition.operands().size();
    int passedLarge = 0;
    for (int number = 0; number < TRIALS || passedLarge < LEAST_LARGE; number++) {
      if (number == 3 * TRIALS) {
        return Optional.of("a matrix that is inverted is singular, or nearly, on all sample data");
      }
      boolean large = number < Trial.KINDS || number >= TRIALS;
      ToIntFunction<Size> extent =
          size -> large ? 2 * largest + 1 + random.nextInt(4) : edges[random.nextInt(edges.length)];
      Trial trial = new Trial(number, implementation.variables(), extent, blockSize);
      try {
        if (trial.compare(expected, actual, Collections.nCopies(count, 0.0)).isPresent()) {
          // What one statement hands the next may be ill-conditioned, as A' * A is for a wide A.
          Optional<List<Double>> slacks = trial.slacks(expected, count);
          if (slacks.isEmpty()) {
            continue;
          }
          Optional<String> difference = trial.compare(expected, actual, slacks.get());
          if (difference.isPresent()) {
            return difference;
          }
        }
      } catch (Algebra.Singular singular) {
        continue;
      } catch (Refusal refusal) {
        return Optional.of(refusal.getMessage() + ", " + trial);
      }
      passedLarge += large ? 1 : 0;
    }
    return Optional.empty();
  }
}
