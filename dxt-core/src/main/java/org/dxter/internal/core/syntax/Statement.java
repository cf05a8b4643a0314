package org.dxter.internal.core.syntax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of a seed or of one side of a rule. */
public sealed interface Statement {
  SourceLocation location();

  default Stream<String> calls() {
    if (this instanceof Assign assign) {
      return assign.value().functions();
    }
    return ((Sweep) this).body().stream().flatMap(Statement::calls);
  }

  /** {@code targets := value @layer}. Without a target it is a bare expression. */
  record Assign(List<String> targets, Expr value, Optional<String> layer, SourceLocation location)
      implements Statement {
    /** The first target. */
    public Optional<String> target() {
      return targets.stream().findFirst();
    }

    public Assign bare() {
      return new Assign(List.of(), value, layer, location);
    }

    public Assign with(Expr newValue) {
      return new Assign(targets, newValue, layer, location);
    }

    @Override
    public String toString() {
      return (targets.isEmpty() ? "" : String.join(", ", targets) + " := ") + value;
    }
  }

  /**
   * A loop. The first split is its control; with no split the body runs once.
   *
   * @param peeled whether it runs just its first iteration
   */
  record Sweep(
      Optional<String> mode,
      boolean peeled,
      List<Split> splits,
      List<Statement> body,
      SourceLocation location)
      implements Statement {}

  /** A variable, and the direction in which a loop moves through it. */
  record Split(String variable, String direction) {}
}
