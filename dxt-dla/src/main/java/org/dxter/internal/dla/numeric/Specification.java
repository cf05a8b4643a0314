package org.dxter.internal.dla.numeric;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Algorithms;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.run.Interpreter;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * What an implementation must compute, and what it may assume.
 *
 * @param definition the seed's statements, each evaluated on whole matrices
 */
public record Specification(
    Program definition, List<Assumption> assumptions, Algorithms algorithms) {
  private static final int SIZE = 12;
  private static final int SCALINGS = 64;

  /** A power of two, by which an operand outweighs the others in a sum. */
  private static final double WEIGHT = 256;

  /**
   * A matrix that is taken to be definite.
   *
   * @param claim as in "A is positive definite"
   * @param factor the statements before it, and then its Cholesky factor
   */
  public record Assumption(String claim, Graph factor) {}

  /** Data for the definition, or for an implementation that has temporaries of its own. */
  Samples samples(Program program) {
    return new Samples(algorithms, program.variables(), definition.graph());
  }

  Trial.Side side() {
    return new Trial.Side(definition.graph(), SharedMemory.FACTORY);
  }

  /** Whether the seed is for a trial's element type and sizes. */
  boolean admits(Trial trial) {
    return !(definition.seed().real() && trial.isComplex())
        && definition.bounds().stream()
            .allMatch(each -> trial.size(each.less()) <= trial.size(each.more()));
  }

  /** The first claim that does not hold on a trial's data. */
  Optional<String> broken(Trial trial) {
    return assumptions.stream()
        .filter(each -> !holds(each, trial))
        .map(Assumption::claim)
        .findFirst();
  }

  private static boolean holds(Assumption assumption, Trial trial) {
    try {
      Trial.Side side = new Trial.Side(assumption.factor(), SharedMemory.FACTORY);
      Dense factor = Lists.reverse(trial.run(side)).get(0);
      return IntStream.range(0, factor.rows().length())
          .allMatch(i -> factor.get(i, i).getReal() > 0);
    } catch (Algebra.Singular | Interpreter.Endless unfinished) {
      return false;
    }
  }

  /** The assumption that random data breaks even if all matrices are square, as for A - B. */
  public Optional<String> brokenByRandomData() {
    return broken(square());
  }

  private Trial square() {
    return new Trial(samples(definition), 0, 0, size -> SIZE, block -> SIZE);
  }

  /**
   * Scales some operands up, if that is what makes the assumptions hold, or down, if that makes an
   * iteration converge.
   */
  UnaryOperator<Trial> scaling() {
    Trial square = square();
    boolean iterates = !definition.graph().nodes(Loop.class).isEmpty();
    int count = definition.operands().size();
    UnaryOperator<Trial> scaling =
        Streams.concat(
                Stream.of(scaling(Set.of(), 1)),
                scalings(WEIGHT),
                scalings(1 / WEIGHT).filter(any -> iterates))
            .filter(each -> broken(each.apply(square)).isEmpty())
            .filter(each -> !iterates || each.apply(square).slacks(side(), count).isPresent())
            .findFirst()
            .orElse(UnaryOperator.identity());
    // A loop's tolerance must be small for it to run long, and its count must not.
    Set<Node.Parameter> scalars =
        definition.operands().values().stream()
            .filter(each -> iterates && Matrices.isScalar(each.type()))
            .collect(toSet());
    return trial ->
        scaling(trial.givenUnit() ? scalars : Set.of(), 1 / WEIGHT).apply(scaling.apply(trial));
  }

  private Stream<UnaryOperator<Trial>> scalings(double weight) {
    Random random = new Random(0);
    return Stream.generate(
            () ->
                definition.operands().values().stream()
                    .filter(each -> random.nextInt(3) == 0)
                    .collect(toSet()))
        .limit(SCALINGS)
        .distinct()
        .map(chosen -> scaling(chosen, weight));
  }

  private static UnaryOperator<Trial> scaling(Set<Node.Parameter> chosen, double weight) {
    return trial ->
        trial.with(
            (operand, x) -> chosen.contains(operand) ? Algebra.scaled(new Complex(weight), x) : x);
  }
}
