package org.dxter.internal.dla.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.numeric.Structure;
import org.dxter.internal.dla.numeric.Structure.Shape;

/** Puts the equations of an interface in a normal form, and finds which sizes go together. */
final class Equations {
  private static final int MOST_MATRICES = 12;

  private final Operation operation;

  /** The interface that states the equations, which the meaning of the other may just call. */
  private final Operation defining;

  private final List<Operand> operands;

  private Equations(Operation operation, Operation defining) {
    this.operation = operation;
    this.defining = defining;
    this.operands =
        operation.operands().stream().filter(each -> !each.type().sizes().isEmpty()).toList();
  }

  /** One for each choice of the triangles that the interface leaves open. */
  static List<Equation> of(Operation operation, List<Operation> interfaces) {
    Operation defining =
        interfaces.stream()
            .filter(
                other ->
                    !operation.contract().defines()
                        && operation.meaning().isPresent()
                        && other.contract().defines()
                        && other
                            .meaning()
                            .orElseThrow()
                            .value()
                            .equals(operation.meaning().get().value()))
            .findFirst()
            .orElse(operation);
    return new Equations(operation, defining).all();
  }

  static boolean has(Operand.Spec type, String trait) {
    return type.traits().contains(new Expr.Name(trait));
  }

  /** Whether a type has a triangle, and does not say which. */
  static boolean isOpen(Operand.Spec type) {
    return List.of("triangular", "hermitian", "symmetric").contains(type.kind())
        && !has(type, "lower")
        && !has(type, "upper");
  }

  private List<Equation> all() {
    if (operation.overwrites().isEmpty() || !operation.freshTypes().isEmpty()) {
      throw new Diagnostic(
          "its results must take the place of operands, whose values before stand in old(...)");
    } else if (defining.contract().defines() && defining.contract().equations().isEmpty()) {
      throw new Diagnostic("it has an algorithm and no equation; add one after 'ensures'");
    } else if (operands.size() > MOST_MATRICES) {
      throw new Diagnostic("it has more matrices than the limit of " + MOST_MATRICES);
    }
    return Lists.cartesianProduct(Lists.transform(operands, Equations::structures)).stream()
        .map(this::equation)
        .toList();
  }

  private static List<Structure> structures(Operand operand) {
    Operand.Spec type = operand.type();
    boolean halved = has(type, "lower") || has(type, "upper");
    Shape shape =
        switch (type.kind().equals(Operand.Spec.ANY) && halved ? "triangular" : type.kind()) {
          case "matrix" -> Shape.GENERAL;
          case "diagonal" -> Shape.DIAGONAL;
          case "triangular" -> Shape.TRIANGULAR;
          case "hermitian" -> Shape.HERMITIAN;
          case "symmetric" -> Shape.SYMMETRIC;
          default ->
              throw new Diagnostic(
                  "%s must be a matrix, triangular, hermitian, symmetric or diagonal, and not %s"
                      .formatted(operand.name(), type.kind()));
        };
    if (!type.sizes().stream()
            .allMatch(size -> size instanceof Expr.Name || size instanceof Expr.Num)
        || (shape != Shape.GENERAL && type.sizes().stream().distinct().count() > 1)) {
      throw new Diagnostic(
          "each size of %s must be a name or a number, and a triangle must be square"
              .formatted(operand.name()));
    }
    return (isOpen(type) ? Stream.of(true, false) : Stream.of(has(type, "lower")))
        .map(lower -> new Structure(shape, lower, has(type, "unit")))
        .toList();
  }

  /** The axes are numbered in the order of the operands, two for each. */
  private Equation equation(List<Structure> structures) {
    List<Integer> sizes = new ArrayList<>(IntStream.range(0, 2 * operands.size()).boxed().toList());
    Map<String, Factor> apart = matrices(structures, sizes);
    apart.values().stream()
        .filter(each -> !each.isGeneral())
        .forEach(each -> join(sizes, each.rows(), each.columns()));
    differences(apart).forEach(difference -> bind(difference, sizes));
    // The sides of the first result come first, so its blocks are numbered by row and column.
    Factor first = requireNonNull(apart.get(targets().get(0)));
    List<Integer> order =
        Stream.concat(first.block().sides().stream().map(x -> sizes.get(x.size())), sizes.stream())
            .distinct()
            .toList();
    Map<String, Factor> matrices = matrices(structures, Lists.transform(sizes, order::indexOf));
    List<String> names = Lists.transform(order, this::size);
    for (int axis = 0; axis < sizes.size(); axis++) {
      if (!size(axis).equals(size(sizes.get(axis)))) {
        throw new Diagnostic(
            "shapes do not conform: its equation needs %s and %s to be one size"
                .formatted(size(sizes.get(axis)), size(axis)));
      }
    }
    return new Equation(
        operation, ImmutableMap.copyOf(matrices), List.copyOf(names), sides(matrices));
  }

  private String size(int axis) {
    List<Expr> sizes = operands.get(axis / 2).type().sizes();
    return "" + sizes.get(axis % 2 % sizes.size());
  }

  private List<String> targets() {
    return operation.overwrites().stream().map(at -> operation.operands().get(at).name()).toList();
  }

  private Map<String, Factor> matrices(List<Structure> structures, List<Integer> sizes) {
    Map<String, Factor> matrices = new LinkedHashMap<>();
    for (int at = 0; at < operands.size(); at++) {
      String name = operands.get(at).name();
      Block whole =
          new Block(name, Extent.whole(sizes.get(2 * at)), Extent.whole(sizes.get(2 * at + 1)));
      matrices.put(name, Factor.of(whole, structures.get(at)));
    }
    if (!matrices.keySet().containsAll(targets())) {
      throw new Diagnostic("its results must be matrices");
    }
    return matrices;
  }

  /** Each equation's left side less its right. */
  private List<Polynomial> differences(Map<String, Factor> matrices) {
    Reading reading = new Reading(defining, matrices, false);
    if (defining.contract().equations().isEmpty()) {
      Expr formula = defining.meaning().orElseThrow().value();
      return List.of(
          reading
              .of(new Expr.Name(targets().get(0)))
              .minus(new Reading(defining, matrices, true).of(formula)));
    }
    return defining.contract().equations().stream()
        .map(
            each -> {
              if (!(each instanceof Expr.Apply e && e.function().equals("=="))) {
                throw new Diagnostic(each + " is no equation");
              }
              return reading.of(e.argument(0)).minus(reading.of(e.argument(1)));
            })
        .toList();
  }

  private static void bind(Polynomial difference, List<Integer> sizes) {
    List<Factor> model =
        difference.terms().stream()
            .map(Term::factors)
            .filter(factors -> !factors.isEmpty())
            .findFirst()
            .orElseThrow(() -> new Diagnostic("an equation says nothing of its matrices"));
    for (Term term : difference.terms()) {
      Extent last = model.get(0).rows();
      for (Factor factor : term.factors()) {
        join(sizes, last, factor.rows());
        last = factor.columns();
        if (factor.inverse() || !factor.isGeneral()) {
          join(sizes, factor.rows(), last);
        }
      }
      join(sizes, last, Lists.reverse(model).get(0).columns());
    }
  }

  private static void join(List<Integer> sizes, Extent one, Extent other) {
    int first = sizes.get(one.size());
    int second = sizes.get(other.size());
    Collections.replaceAll(sizes, Math.max(first, second), Math.min(first, second));
  }

  private ImmutableMap<String, Equation.Sides> sides(Map<String, Factor> matrices) {
    List<Polynomial> open = new ArrayList<>(Lists.transform(differences(matrices), this::cleared));
    if (open.size() != targets().size()) {
      throw new Diagnostic(
          "it needs one equation for each operand that it overwrites, and has %s for %s"
              .formatted(open.size(), String.join(" and ", targets())));
    }
    Map<String, Equation.Sides> sides = new LinkedHashMap<>();
    for (String name : targets()) {
      Factor target = requireNonNull(matrices.get(name));
      Optional<Equation.Sides> found = Optional.empty();
      for (int at = 0; at < open.size() && found.isEmpty(); at++) {
        found = implicit(open.get(at), target);
      }
      sides.put(
          name,
          found
              .or(() -> open.size() == 1 ? explicit(open.get(0), target) : Optional.empty())
              .orElseThrow(
                  () ->
                      new Diagnostic(
                          "to be solved in place, an equation must have old(%s) as a term of its own and nowhere else, or be a formula for %1$s"
                              .formatted(name))));
    }
    return ImmutableMap.copyOf(sides);
  }

  private boolean isOld(Factor factor) {
    return !factor.unknown() && targets().contains(factor.block().operand());
  }

  /** X == inv(T) * old(X) is solved as T * X == old(X). */
  private Polynomial cleared(Polynomial difference) {
    Polynomial known = difference.where(term -> term.unknowns().isEmpty());
    if (known.terms().size() != 1 || known.factors().filter(this::isOld).count() != 1) {
      return difference;
    }
    List<Factor> factors = known.term().factors();
    int at = factors.indexOf(known.factors().filter(this::isOld).findFirst().orElseThrow());
    if (!factors.stream().allMatch(each -> isOld(each) != each.inverse())) {
      return difference;
    }
    return inverse(factors.subList(0, at))
        .times(difference.minus(known))
        .times(inverse(factors.subList(at + 1, factors.size())))
        .plus(known.coefficient().times(Polynomial.of(factors.get(at))));
  }

  private static Polynomial inverse(List<Factor> factors) {
    return Polynomial.of(Lists.transform(Lists.reverse(factors), Factor::inverted));
  }

  private Optional<Equation.Sides> implicit(Polynomial difference, Factor target) {
    Polynomial old = difference.where(term -> term.factors().stream().anyMatch(this::isOld));
    if (old.terms().size() != 1 || !old.term().factors().equals(List.of(target))) {
      return Optional.empty();
    }
    Equation.Sides sides = apart(difference.times(-1 / old.weight()));
    Optional<Equation.Sides> formula =
        sides.left().terms().size() == 1 && sides.left().factors().count() == 1
            ? explicit(difference, target).filter(any -> targets().size() == 1)
            : Optional.empty();
    return formula.or(() -> Optional.of(sides));
  }

  private static Equation.Sides apart(Polynomial difference) {
    Polynomial left = difference.where(term -> !term.unknowns().isEmpty());
    return new Equation.Sides(left, left.minus(difference));
  }

  /** The one unknown is freed of the triangles beside it. */
  private static Optional<Equation.Sides> explicit(Polynomial difference, Factor target) {
    Equation.Sides sides = apart(difference);
    Polynomial left = sides.left();
    if (left.terms().size() != 1
        || !left.term().scalars().isEmpty()
        || !left.term().unknowns().equals(List.of(target.unknown(true)))) {
      return Optional.empty();
    }
    List<Factor> factors = left.term().factors();
    int at = factors.indexOf(target.unknown(true));
    return Optional.of(
        new Equation.Sides(
            Polynomial.of(target.unknown(true)),
            inverse(factors.subList(0, at))
                .times(sides.right().times(1 / left.weight()))
                .times(inverse(factors.subList(at + 1, factors.size())))));
  }
}
