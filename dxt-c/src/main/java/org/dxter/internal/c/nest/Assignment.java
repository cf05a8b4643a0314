package org.dxter.internal.c.nest;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Term;

/** A statement of a nest, which stores a real number and has no other effect. */
public record Assignment(Domain domain, Term target, Term value, int line) {
  Assignment with(Term other) {
    return new Assignment(domain, target, other, line);
  }

  Assignment in(Domain other) {
    return new Assignment(other, target, value, line);
  }

  /** What it adds to its target, if that is all that it does. */
  public Optional<Term> increment() {
    return value instanceof Term.Binary sum
            && sum.operator().equals("+")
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
