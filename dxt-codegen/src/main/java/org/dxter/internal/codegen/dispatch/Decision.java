package org.dxter.internal.codegen.dispatch;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.Quantity.Variable;
import org.dxter.internal.core.graph.Graph;

/** A decision tree that gives each call the position of its winner. */
public sealed interface Decision {
  int winner(Map<Variable, Double> call);

  /** The variables that it tests, with repeats. */
  Stream<Variable> variables();

  /** The end of a path. */
  record Leaf(int winner) implements Decision {
    @Override
    public int winner(Map<Variable, Double> call) {
      return winner;
    }

    @Override
    public Stream<Variable> variables() {
      return Stream.empty();
    }
  }

  /** Compares a quantity with the edge at some position. */
  record Test(Quantity quantity, int edge, Decision within, Decision beyond) implements Decision {
    @Override
    public int winner(Map<Variable, Double> call) {
      return (quantity.classOf(call) <= edge ? within : beyond).winner(call);
    }

    @Override
    public Stream<Variable> variables() {
      return Stream.of(
              Stream.of(quantity.variable()),
              quantity.unit().stream(),
              within.variables(),
              beyond.variables())
          .flatMap(each -> each);
    }
  }

  /** Splits the samples until one winner suits all of each part. Only winners' costs are asked. */
  static Decision derive(List<Graph> winners, List<Quantity> quantities, List<Sample> samples) {
    return new Growth(quantities)
        .grow(samples.stream().map(each -> Growth.Row.of(each, quantities, winners)).toList());
  }
}
