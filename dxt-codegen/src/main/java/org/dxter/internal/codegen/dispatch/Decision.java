package org.dxter.internal.codegen.dispatch;

import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.Quantity.Variable;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.core.graph.Graph;

/** How the cost model gives each call its winner. */
public sealed interface Decision {
  /** The variables that it reads, with repeats. */
  Stream<Variable> variables();

  /** Takes the winner at some position. */
  record Leaf(int winner) implements Decision {
    @Override
    public Stream<Variable> variables() {
      return Stream.empty();
    }
  }

  /** Compares a quantity with the edge at some position. */
  record Test(Quantity quantity, int edge, Decision within, Decision beyond) implements Decision {
    @Override
    public Stream<Variable> variables() {
      return Stream.of(Stream.of(quantity.variable()), within.variables(), beyond.variables())
          .flatMap(each -> each);
    }
  }

  /**
   * Compares the winners' costs at the call itself. That is exact, but too slow for tiny calls.
   *
   * @param costs the functions that {@link CostPrinter} has printed for them
   */
  record Cheapest(List<String> costs, List<Variable> sizes) implements Decision {
    @Override
    public Stream<Variable> variables() {
      return sizes.stream();
    }
  }

  /** Compares the costs in advance: splits the samples until one winner suits all of each part. */
  static Decision tree(Routine routine, List<Quantity> quantities, List<Sample> samples) {
    List<Graph> winners = routine.winners().stream().map(each -> each.best().graph()).toList();
    return new Growth(quantities)
        .grow(samples.stream().map(each -> Growth.Row.of(each, quantities, winners)).toList());
  }
}
