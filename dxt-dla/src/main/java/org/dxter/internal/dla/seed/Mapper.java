package org.dxter.internal.dla.seed;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * A seed's mapping as far as it has come. A fork of it tries a way to go on.
 *
 * @param keepsInverses whether inverses are left to the interfaces that take them, in place of
 *     being factored
 */
record Mapper(Algebra algebra, Steps steps, Known known, Chains.Memo memo, boolean keepsInverses) {
  Mapper(Algebra algebra, Steps steps) {
    this(algebra, steps, new Known(), new Chains.Memo(), false);
  }

  Mapper keepingInverses() {
    return new Mapper(algebra, steps, known, memo, true);
  }

  /** What an action would add to the cost, or infinity if it cannot be done. */
  double trial(Consumer<Mapper> action) {
    Mapper fork = new Mapper(algebra, steps.fork(), known.copy(), memo, keepsInverses);
    try {
      action.accept(fork);
      return fork.steps.cost();
    } catch (Diagnostic impossible) {
      return Double.POSITIVE_INFINITY;
    }
  }

  /**
   * Computes a function of some formulas, unless that is known, outside any loop that allows it.
   */
  MatrixSum once(String function, List<MatrixSum> arguments, Supplier<MatrixSum> compute) {
    Known.Question question = new Known.Question(function, arguments);
    MatrixSum answer =
        known.answer(question).orElseGet(() -> steps.hoisted(question.variables(), compute));
    known.remember(question, answer);
    return answer;
  }

  /** The same for a function that commutes with the adjoint. */
  MatrixSum onceUpToAdjoints(String function, MatrixSum argument, Supplier<MatrixSum> compute) {
    MatrixSum adjoint = argument.flipped(Transposition.ADJOINT);
    return known
        .answer(new Known.Question(function, List.of(argument)))
        .or(
            () ->
                known
                    .answer(new Known.Question(function, List.of(adjoint)))
                    .map(answer -> answer.flipped(Transposition.ADJOINT)))
        .orElseGet(() -> once(function, List.of(argument), compute));
  }

  /** Drops all that is known of a variable that has been written. */
  void forget(String variable) {
    known.forget(variable);
    steps.forget(variable);
  }

  Products products() {
    return new Products(this);
  }

  Sums sums() {
    return new Sums(this);
  }

  Factorizations factorizations() {
    return new Factorizations(this);
  }
}
