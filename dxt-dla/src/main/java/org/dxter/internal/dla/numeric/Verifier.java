package org.dxter.internal.dla.numeric;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.run.Interpreter;
import org.dxter.internal.core.syntax.Diagnostic;

/** Runs an implementation on its target's simulator against the seed's plain definition. */
public record Verifier(Vocabulary vocabulary, Simulator.Factory machine) {
  private static final int TRIALS = 6 * Trial.KINDS;

  /** Ill-conditioned cases are left out, but so many with several blocks must remain. */
  private static final int LEAST_LARGE = 4;

  /** The last trials have many blocks of this size. */
  private static final int FINE = 2;

  public Verification verify(Specification specification, Program implementation) {
    // Small blocks, in the order of the real ones, so that every loop runs several times.
    List<Block> blocks =
        vocabulary.blocks().values().stream().sorted(Comparator.comparing(Block::value)).toList();
    ToIntFunction<Block> blockSize = block -> 5 + 2 * blocks.indexOf(block);
    int largest = 3 + 2 * blocks.size();
    int[] edges = {0, 1, largest - 1, largest, largest + 1, 2 * largest + 3};
    int deep = FINE * (peels(implementation.graph()) + 3);
    Random random = new Random(0);
    UnaryOperator<Trial> scaling = specification.scaling();
    Trial.Side actual = new Trial.Side(implementation.graph(), machine);
    int passed = 0;
    int passedLarge = 0;
    for (int number = 0; number < TRIALS || passedLarge < LEAST_LARGE; number++) {
      if (number == 3 * TRIALS) {
        return new Verification(Verification.Outcome.UNTESTED, untested(specification));
      }
      boolean large = number < Trial.KINDS || number >= TRIALS;
      boolean fine = !large && number >= TRIALS - Trial.KINDS;
      ToIntFunction<Size> extent =
          size ->
              large || fine
                  ? (fine ? deep : 2 * largest + 1) + random.nextInt(4)
                  : edges[random.nextInt(edges.length)];
      Trial trial =
          scaling.apply(
              new Trial(
                  specification.samples(implementation),
                  number,
                  0,
                  extent,
                  fine ? block -> FINE : blockSize));
      Verification one = compare(specification, trial, actual);
      if (one.outcome() == Verification.Outcome.WRONG) {
        return one;
      }
      passed += one.passed() ? 1 : 0;
      passedLarge += one.passed() && large ? 1 : 0;
    }
    String scaled = ", with operands scaled so that %s, as the seed assumes";
    return new Verification(
        Verification.Outcome.RIGHT,
        passed + " cases" + specification.brokenByRandomData().map(scaled::formatted).orElse(""));
  }

  /** The most blocks that one loop nest peels off. */
  private static int peels(Graph graph) {
    return graph.nodes(Loop.class).stream()
        .mapToInt(
            outer ->
                (int)
                    Stream.concat(Stream.of(outer), outer.body().nested(Loop.class).stream())
                        .filter(
                            loop -> loop.header().range().filter(Size.Range::peeled).isPresent())
                        .count())
        .max()
        .orElse(0);
  }

  private static String untested(Specification specification) {
    return specification
            .brokenByRandomData()
            .map(claim -> "the seed assumes that " + claim + ", which it is on no sample data")
            .orElse(
                specification.definition().graph().nodes(Loop.class).isEmpty()
                    ? "a matrix that is inverted is singular, or nearly, on all sample data"
                    : "on all sample data, a loop diverges or runs too long")
        + "; so the winner was not tested";
  }

  private static Verification compare(Specification specification, Trial trial, Trial.Side actual) {
    Verification untested = new Verification(Verification.Outcome.UNTESTED, "" + trial);
    Trial.Side expected = specification.side();
    int count = specification.definition().operands().size();
    try {
      if (!specification.admits(trial) || specification.broken(trial).isPresent()) {
        return untested;
      }
      Optional<String> difference =
          trial.compare(expected, actual, Collections.nCopies(count, 0.0));
      if (difference.isPresent()) {
        // What one statement hands the next may be ill-conditioned, as A' * A is for a wide A.
        Optional<List<Double>> slacks = trial.slacks(expected, count);
        if (slacks.isEmpty()) {
          return untested;
        }
        difference = trial.compare(expected, actual, slacks.get());
      }
      return difference
          .map(Verification::wrong)
          .orElse(new Verification(Verification.Outcome.RIGHT, "" + trial));
    } catch (Algebra.Singular | Interpreter.Endless unfinished) {
      return trial.slacks(expected, count).isEmpty()
          ? untested
          : Verification.wrong(unfinished.getMessage() + ", " + trial);
    } catch (Diagnostic diagnostic) {
      return Verification.wrong(diagnostic.getMessage() + ", " + trial);
    }
  }
}
