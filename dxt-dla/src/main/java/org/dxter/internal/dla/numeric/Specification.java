package org.dxter.internal.dla.numeric;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Algorithms;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;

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
   * A matrix that is taken to be positive definite.
   *
   * @param factor the statements before it, and then its Cholesky factor
   */
  public record Assumption(Expr matrix, Graph factor) {}

  /** Data for the definition, or for an implementation that has temporaries of its own. */
  Samples samples(Program program) {
    return new Samples(algorithms, program.variables(), definition.graph());
  }

  Trial.Side side() {
    return new Trial.Side(definition.graph(), SharedMemory.FACTORY);
  }

  /** The first matrix that is not positive definite on a trial's data. */
  Optional<Expr> broken(Trial trial) {
    return assumptions.stream()
        .filter(each -> !holds(each, trial))
        .map(Assumption::matrix)
        .findFirst();
  }

  private static boolean holds(Assumption assumption, Trial trial) {
    try {
      Trial.Side side = new Trial.Side(assumption.factor(), SharedMemory.FACTORY);
      Dense factor = Lists.reverse(trial.run(side)).get(0);
      return IntStream.range(0, factor.rows().length())
          .allMatch(i -> factor.get(i, i).getReal() > 0);
    } catch (Algebra.Singular singular) {
      return false;
    }
  }

  /** The assumption that random data breaks even if all matrices are square, as for A - B. */
  public Optional<Expr> brokenByRandomData() {
    return broken(square());
  }

  private Trial square() {
    return new Trial(samples(definition), 0, 0, size -> SIZE, block -> SIZE);
  }

  /** Scales some operands up, if that is what makes the assumptions hold. */
  UnaryOperator<Trial> scaling() {
    Random random = new Random(0);
    Trial square = square();
    Stream<Set<Node.Parameter>> choices =
        Stream.generate(
            () ->
                definition.operands().values().stream()
                    .filter(each -> random.nextInt(3) == 0)
                    .collect(toSet()));
    return Stream.concat(Stream.of(Set.<Node.Parameter>of()), choices.limit(SCALINGS))
        .map(Specification::scaling)
        .filter(scaling -> broken(scaling.apply(square)).isEmpty())
        .findFirst()
        .orElse(UnaryOperator.identity());
  }

  private static UnaryOperator<Trial> scaling(Set<Node.Parameter> heavy) {
    return trial ->
        trial.with(
            (operand, x) -> heavy.contains(operand) ? Algebra.scaled(new Complex(WEIGHT), x) : x);
  }
}
