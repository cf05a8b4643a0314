package org.dxter.internal.c.nest;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;

/**
 * A statement of a nest, which stores a real number and has no other effect.
 *
 * @param distributed whether a factor has entered its sum, so that it may run only as a call, under
 *     a test of its range
 */
public record Assignment(
    IterationDomain domain, CExpr target, CExpr value, int line, boolean distributed) {
  public Assignment(IterationDomain domain, CExpr target, CExpr value, int line) {
    this(domain, target, value, line, false);
  }

  Assignment with(CExpr other) {
    return new Assignment(domain, target, other, line, distributed);
  }

  Assignment in(IterationDomain other) {
    return new Assignment(other, target, value, line, distributed);
  }

  Assignment distributedIf(boolean also) {
    return new Assignment(domain, target, value, line, distributed || also);
  }

  /** What it adds to its target, if that is all that it does. */
  public Optional<CExpr> increment() {
    return value instanceof CExpr.Binary sum
            && sum.operator() == Operator.ADD
            && sum.left().equals(target)
            && !sum.right().contains(target)
        ? Optional.of(sum.right())
        : Optional.empty();
  }

  /** The real numbers that the value loads. */
  public List<CExpr> loads() {
    return loads(value);
  }

  public static List<CExpr> loads(CExpr expr) {
    return expr.parts()
        .filter(part -> part.isPlace() && part.type() instanceof CType.Real)
        .distinct()
        .toList();
  }

  /** The target, and then the loads. */
  public List<CExpr> places() {
    return Stream.concat(Stream.of(target), loads().stream()).distinct().toList();
  }

  boolean mentions(CExpr place) {
    return target.equals(place) || value.contains(place);
  }
}
