package org.dxter.internal.dla.derive;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/** Works out what an interface should say beside its equation, for checks and for the search. */
record Completion(Equation equation, Families families) {
  /** The size of the diagonal entries in the usual test data. */
  private static final double USUAL = 4;

  /** A divisor that is this large beside its terms is safe. */
  private static final double APART = 0.5;

  /** The test data and the flop count, as an interface states them. */
  String clauses() {
    Set<String> negated = negated();
    return (negated.isEmpty()
            ? ""
            : negated.stream()
                .map(name -> name + " := -1 * " + name)
                .collect(joining("; ", "  draws solvable { ", " }\n")))
        + new Flops(families).formula(equation).map("  cost %s\n"::formatted).orElse("");
  }

  /** A triangle needs a diagonal of its own if that is written, or if ones could be singular. */
  List<Operand> operands() {
    boolean all = needsDiagonals();
    return equation.operation().operands().stream()
        .map(each -> all || equation.sides().containsKey(each.name()) ? nonUnit(each) : each)
        .toList();
  }

  private boolean needsDiagonals() {
    return !negated().isEmpty()
        || distance(name -> 1) == 0
        || divisors().stream()
            .flatMap(x -> x.terms().stream())
            .anyMatch(x -> !x.scalars().isEmpty())
        || equation.operation().operands().stream()
            .anyMatch(
                x -> !equation.sides().containsKey(x.name()) && Equations.has(x.type(), "non_unit"))
        || families.of(equation).callees().stream()
            .anyMatch(callee -> new Completion(callee, families).needsDiagonals());
  }

  private static Operand nonUnit(Operand operand) {
    Operand.Spec type = operand.type();
    if (!type.kind().equals("triangular")
        || Stream.of("unit", "given", "non_unit").anyMatch(each -> Equations.has(type, each))) {
      return operand;
    }
    List<Expr> traits = new ArrayList<>(type.traits());
    traits.add(new Expr.Name("non_unit"));
    return new Operand(operand.name(), new Operand.Spec(type.base(), type.sizes(), traits));
  }

  private List<Polynomial> divisors() {
    return families.of(equation).baseCase().map(BaseCase::divisors).orElse(List.of());
  }

  /**
   * The operands to negate in test data. All diagonals are near one number, so a difference of them
   * would be nearly singular.
   */
  private Set<String> negated() {
    Set<String> known =
        divisors().stream()
            .flatMap(Polynomial::factors)
            .filter(each -> !equation.overwrites(each.block()))
            .map(each -> each.block().operand())
            .collect(ImmutableSet.toImmutableSet());
    Comparator<Set<String>> safest =
        Comparator.comparing(
            names -> -Math.min(APART, distance(x -> names.contains(x) ? -USUAL : USUAL)));
    return Sets.powerSet(known).stream().min(safest.thenComparing(Set::size)).orElseThrow();
  }

  /** How far the divisors are from zero relative to their terms, given each operand's diagonal. */
  private double distance(ToDoubleFunction<String> diagonal) {
    double least = 1;
    for (Polynomial divisor : divisors()) {
      double sum = 0;
      double size = 0;
      for (Polynomial summand : divisor.summands()) {
        double term =
            summand
                .factors()
                .mapToDouble(each -> diagonal.applyAsDouble(each.block().operand()))
                .reduce(summand.weight(), (x, y) -> x * y);
        sum += term;
        size += Math.abs(term);
      }
      least = Math.min(least, Math.abs(sum) / size);
    }
    return least;
  }
}
