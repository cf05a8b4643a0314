package org.dxter.internal.dla.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.stream.Stream;

/** A statement of a derived algorithm. Its factors stand for what their blocks hold just then. */
sealed interface Update {
  List<Block> targets();

  /** All that it reads. */
  Stream<Factor> operands();

  /** A product, a solve, a scaling or a copy, in a form that the rule language has. */
  record Assign(Factor target, Polynomial value) implements Update {
    @Override
    public List<Block> targets() {
      return List.of(target.block());
    }

    @Override
    public Stream<Factor> operands() {
      return value.factors();
    }
  }

  /**
   * A call of an operation that has an equation.
   *
   * @param scalars a coefficient for each scalar operand
   */
  record Call(
      Equation callee,
      ImmutableMap<String, Factor> matrices,
      ImmutableMap<String, Polynomial> scalars)
      implements Update {
    Factor matrix(String operand) {
      return requireNonNull(matrices.get(operand));
    }

    @Override
    public List<Block> targets() {
      return callee.sides().keySet().stream().map(name -> matrix(name).block()).toList();
    }

    @Override
    public Stream<Factor> operands() {
      return matrices.values().stream();
    }
  }
}
