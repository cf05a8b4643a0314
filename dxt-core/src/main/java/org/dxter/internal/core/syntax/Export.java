package org.dxter.internal.core.syntax;

import java.util.List;
import java.util.Optional;

/**
 * A routine that a library offers under a standard name, for one choice of its options.
 *
 * @param names patterns in which {@code ?} or {@code [sd]} stands for the letter of a type
 * @param arguments in the order of a call. An operand stands there by its name
 * @param steps the seeds that it runs, one after the other
 */
public record Export(
    List<String> names,
    List<Expr> arguments,
    List<Operand> operands,
    List<Step> steps,
    SourceLocation location)
    implements Declaration {
  /** One call of a seed. */
  public record Step(
      String seed, List<Expr> arguments, Optional<Expr> condition, SourceLocation location) {}

  @Override
  public String name() {
    return String.join(" or ", names);
  }
}
