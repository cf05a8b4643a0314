package org.dxter.internal.c.sets;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/** The points at which some polynomials are zero, and some others are not negative. */
public record Polyhedron(List<Poly> zero, List<Poly> notNegative) {
  /** A quotient with a positive divisor. */
  public record Bound(Poly dividend, long divisor) {
    double number() {
      return (double) dividend.constant() / (double) divisor;
    }
  }

  /** With each equation as two inequalities. */
  public List<Poly> inequalities() {
    return Stream.concat(
            notNegative.stream(), zero.stream().flatMap(each -> Stream.of(each, each.times(-1))))
        .toList();
  }

  public Condition condition() {
    return Condition.noneNegative(inequalities());
  }

  /** The lower bounds of an atom for the sign 1, and its upper bounds for -1. */
  public List<Bound> bounds(Atom atom, int sign) {
    return inequalities().stream()
        .filter(each -> each.coefficient(atom) * sign > 0)
        .map(
            each ->
                new Bound(
                    each.filter(atoms -> !atoms.equals(List.of(atom))).times(-sign),
                    Math.abs(each.coefficient(atom))))
        .toList();
  }

  public Polyhedron filter(Predicate<Poly> kept) {
    return new Polyhedron(
        zero.stream().filter(kept).toList(), notNegative.stream().filter(kept).toList());
  }
}
