package org.dxter.internal.dla.seed;

import com.google.common.collect.Lists;
import java.util.List;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * A variable as a product takes it: perhaps one triangle of it, transposed, and inverted.
 *
 * @param stored the variable's type
 * @param triangle the view that takes a triangle, or nothing
 */
record Factor(String variable, Type stored, String triangle, Transposition order, boolean inverse) {
  private static final Matrices VIEWS = new Matrices();

  Factor(String variable, Type stored) {
    this(variable, stored, "", Transposition.PLAIN, false);
  }

  Type type() {
    return order.view(triangle.isEmpty() ? stored : VIEWS.view(triangle, stored), VIEWS);
  }

  boolean is(String word) {
    return type().is(word);
  }

  boolean isSelfImage() {
    return is("hermitian") || is("symmetric");
  }

  boolean hasUnitDiagonal() {
    return is("unit") || is("given");
  }

  boolean isBare() {
    return equals(new Factor(variable, stored));
  }

  Size rows() {
    return type().sizes().get(0);
  }

  Size columns() {
    return Lists.reverse(type().sizes()).get(0);
  }

  /** This factor, but for its inversion, as an operand. */
  Expr operand() {
    Expr operand = new Expr.Name(variable);
    operand = triangle.isEmpty() ? operand : new Expr.Apply(triangle, operand);
    for (String view : order.views()) {
      operand = new Expr.Apply(view, operand);
    }
    return operand;
  }

  /** Equal values get equal factors: a matrix that equals a flip of itself is not flipped so. */
  Factor flipped(Transposition flip) {
    Transposition next = order.then(flip);
    if (is("diagonal")) {
      return this;
    } else if (isSelfImage() && (next == image() || next == Transposition.CONJUGATED)) {
      next = next.then(image());
    }
    return new Factor(variable, stored, triangle, next, inverse);
  }

  /** The same Hermitian or symmetric value, as if its other triangle were stored. */
  Factor mirrored() {
    return new Factor(variable, stored, triangle, order.then(image()), inverse);
  }

  private Transposition image() {
    return is("hermitian") ? Transposition.ADJOINT : Transposition.TRANSPOSED;
  }

  Factor inverted() {
    return new Factor(variable, stored, triangle, order, !inverse);
  }

  /** A triangle of a bare variable. */
  Factor cut(String view) {
    Type cut = VIEWS.view(view, stored);
    return cut.equals(stored) ? this : new Factor(variable, stored, view, order, inverse);
  }

  static List<Factor> flipped(List<Factor> chain, Transposition flip) {
    return Lists.reverse(chain).stream().map(factor -> factor.flipped(flip)).toList();
  }

  static boolean isHermitian(List<Factor> chain) {
    return chain.equals(flipped(chain, Transposition.ADJOINT));
  }

  @Override
  public String toString() {
    return inverse ? "inv(" + operand() + ")" : operand().toString();
  }
}
