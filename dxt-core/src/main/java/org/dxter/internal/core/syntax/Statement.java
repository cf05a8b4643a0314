package org.dxter.internal.core.syntax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of a seed or of one side of a rule. */
public sealed interface Statement {
  Place place();

  default Stream<String> calls() {
    if (this instanceof Assign assign) {
      return assign
          .value()
          .parts()
          .filter(Expr.Apply.class::isInstance)
          .map(e -> ((Expr.Apply) e).function());
    }
    return ((Sweep) this).body().stream().flatMap(Statement::calls);
  }

  /** {@code target := value @layer}. Without a target it is a bare expression. */
  record Assign(Optional<String> target, Expr value, Optional<String> layer, Place place)
      implements Statement {
    public Assign with(Expr newValue) {
      return new Assign(target, newValue, layer, place);
    }

    @Override
    public String toString() {
      return target.map(name -> name + " := ").orElse("") + value;
    }
  }

  /** A loop. The first split is its control; with no split the body runs once. */
  record Sweep(Optional<String> mode, List<Split> splits, List<Statement> body, Place place)
      implements Statement {}

  /** A variable, and the direction in which a loop moves through it. */
  record Split(String variable, String direction) {}
}
