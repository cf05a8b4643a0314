package org.dxter.internal.c.nest;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Term;

/**
 * A statement of a nest, which stores a real number and has no other effect.
 *
 * @param distributed whether a factor has entered its sum, so that it may run only as a call, under
 *     a test of its range
 */
public record Assignment(Domain domain, Term target, Term value, int line, boolean distributed) {
  public Assignment(Domain domain, Term target, Term value, int line) {
    this(domain, target, value, line, false);
  }

  Assignment with(Term other) {
    return new Assignment(domain, target, other, line, distributed);
  }

  Assignment in(Domain other) {
    return new Assignment(other, target, value, line, distributed);
  }

  Assignment distributedIf(boolean also) {
    return new Assignment(domain, target, value, line, distributed || also);
  }

  /** What it adds to its target, if that is all that it does. */
  public Optional<Term> increment() {
    return value instanceof Term.Binary sum
            && sum.operator() == Operator.ADD
            && sum.left().equals(target)
            && !sum.right().contains(target)
        ? Optional.of(sum.right())
        : Optional.empty();
  }

  /** The real numbers that the value loads. */
  public List<Term> loads() {
    return loads(value);
  }

  public static List<Term> loads(Term term) {
    return term.parts()
        .filter(part -> part.isPlace() && part.type() instanceof CType.Real)
        .distinct()
        .toList();
  }

  /** The target, and then the loads. */
  public List<Term> places() {
    return Stream.concat(Stream.of(target), loads().stream()).distinct().toList();
  }

  boolean mentions(Term place) {
    return target.equals(place) || value.contains(place);
  }
}
