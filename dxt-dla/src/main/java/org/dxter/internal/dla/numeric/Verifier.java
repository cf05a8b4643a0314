package org.dxter.internal.dla.numeric;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Refusal;

/** Runs an implementation on its target's simulator against the seed's plain definition. */
public record Verifier(Vocabulary vocabulary, Simulator.Factory machine) {
  public static final int TRIALS = 6 * Trial.KINDS;

  /** The first difference, if there is one. */
  public Optional<String> verify(Program seed, Graph implementation) {
    // Small blocks, in the order of the real ones, so that every loop runs several times.
    List<Block> blocks =
        vocabulary.blocks().values().stream().sorted(Comparator.comparing(Block::value)).toList();
    ToIntFunction<Block> blockSize = block -> 5 + 2 * blocks.indexOf(block);
    int largest = 3 + 2 * blocks.size();
    int[] edges = {0, 1, largest - 1, largest, largest + 1, 2 * largest + 3};
    Random random = new Random(0);
    for (int number = 0; number < TRIALS; number++) {
      boolean large = number < Trial.KINDS;
      ToIntFunction<Size> extent =
          size -> large ? 2 * largest + 1 + random.nextInt(4) : edges[random.nextInt(edges.length)];
      Trial trial = new Trial(number, seed.operands(), extent, blockSize);
      try {
        Optional<String> difference =
            trial.compare(
                new Trial.Side(seed.graph(), SharedMemory.FACTORY),
                new Trial.Side(implementation, machine));
        if (difference.isPresent()) {
          return difference;
        }
      } catch (Refusal refusal) {
        return Optional.of(refusal.getMessage() + ", " + trial);
      }
    }
    return Optional.empty();
  }
}
