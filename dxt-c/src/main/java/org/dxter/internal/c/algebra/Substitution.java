package org.dxter.internal.c.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.nest.Access;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Product;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;

/**
 * Triangular solves and products in place, in any order of the loops. Both add a strict triangle
 * times the target to the target. A solve reads finished entries and then divides by the diagonal.
 * A product first multiplies by it, and reads entries that are still as they were.
 */
record Substitution(Nest nest, List<Assignment> steps) {
  Optional<Piece> find() {
    List<Assignment> sums = steps.stream().filter(step -> step.increment().isPresent()).toList();
    if (sums.size() != 1 || steps.size() > 2) {
      return Optional.empty();
    }
    Assignment sum = sums.get(0);
    Updates updates = new Updates(nest);
    Piece.Equation read = updates.equation(sum, updates.shape(sum));
    Piece.Equation left = read.chain().get(0).isTriangle() ? read : read.transposed();
    if (!left.chain().equals(List.of(left.chain().get(0), left.target()))
        || left.chain().get(0).form() != MatrixFactor.Form.STRICT
        || left.target().isTriangle()) {
      return Optional.empty();
    }
    Optional<Assignment> last = steps.stream().filter(step -> !step.equals(sum)).findFirst();
    Product scale =
        last.map(step -> Product.of(step.value(), step.target()))
            .orElse(Product.factor(sum.target()));
    CExpr own = last.orElse(sum).target();
    if (!scale.above().contains(own)
        || last.filter(step -> !scalesRows(step, scale.without(own), left)).isPresent()) {
      return Optional.empty();
    }
    return classify(left, last, scale.without(own));
  }

  /** Whether a statement runs once on each entry of the target, with at most the diagonal. */
  private boolean scalesRows(Assignment step, Product scale, Piece.Equation sum) {
    Shape shape = new Updates(nest).shape(step);
    Access access = nest.access(step.target());
    Atom first = Shape.row(access);
    Atom second = Shape.column(access);
    boolean straight = shape.view(access, first, second).equals(sum.target().view());
    List<CExpr> factors = scale.varying().factors();
    return shape.cut().isEmpty()
        && access.counters().size() == step.domain().depth()
        && (straight || shape.view(access, second, first).equals(sum.target().view()))
        && factors.size() <= 1
        && !scale.term(nest.type()).contains(step.target())
        && factors.stream()
            .allMatch(
                each ->
                    step.loads().contains(each)
                        && nest.access(each).counters().equals(List.of(straight ? first : second))
                        && sum.chain().get(0).view().hasDiagonal(shape.view(nest.access(each))));
  }

  private Optional<Piece> classify(
      Piece.Equation left, Optional<Assignment> diagonal, Product scale) {
    Assignment sum = left.steps().get(0);
    AccessOrder accessOrder = new AccessOrder(nest.dependences(), steps);
    List<CExpr> recurring = new ArrayList<>();
    for (Assignment step : steps) {
      nest.dependences().operands(step).stream()
          .filter(load -> !accessOrder.isUntouched(step, load))
          .forEach(recurring::add);
    }
    // The one load that meets a write must be the target as a factor, and not the triangle.
    if (recurring.size() != 1
        || !sum.loads().containsAll(recurring)
        || !isTarget(recurring.get(0), left)) {
      return Optional.empty();
    }
    MatrixFactor triangle =
        left.chain()
            .get(0)
            .as(
                scale.varying().equals(Product.ONE)
                    ? MatrixFactor.Form.UNIT
                    : MatrixFactor.Form.TRIANGULAR);
    if (left.coefficient().equals(Product.ONE.negated())
        && scale.fixed().equals(Product.ONE)
        && scale.above().isEmpty()
        && accessOrder.readsFinal(sum, recurring.get(0))
        && diagonal.stream().allMatch(step -> accessOrder.precedes(sum, step))) {
      return Optional.of(product(left, Product.ONE, triangle.inverted()));
    }
    boolean multiplies =
        left.coefficient().equals(scale.fixed())
            && scale.varying().below().isEmpty()
            && accessOrder.readsInitial(sum, recurring.get(0))
            && diagonal.stream().allMatch(step -> accessOrder.precedes(step, sum));
    return multiplies ? Optional.of(product(left, scale.fixed(), triangle)) : Optional.empty();
  }

  private boolean isTarget(CExpr load, Piece.Equation sum) {
    Shape shape = new Updates(nest).shape(sum.steps().get(0));
    Access access = nest.access(load);
    MatrixFactor factor = shape.factor(access, Shape.row(access), Shape.column(access));
    return factor.equals(sum.target()) || factor.transposed().equals(sum.target());
  }

  private Piece product(Piece.Equation sum, Product coefficient, MatrixFactor triangle) {
    return new Piece.Equation(
        steps, Piece.Equation.Kind.SET, sum.target(), coefficient, List.of(triangle, sum.target()));
  }
}
