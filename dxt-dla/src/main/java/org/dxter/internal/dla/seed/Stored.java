package org.dxter.internal.dla.seed;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * A variable as a product takes it: perhaps one triangle of it, transposed, and inverted. Pivots
 * stand for their permutation.
 *
 * @param stored the variable's type
 * @param view the one that takes a triangle, {@link #SPREAD}, or nothing
 */
record Stored(
    String variable, Type stored, String view, Transposition order, boolean inverse, Sign sign)
    implements Factor {
  /** Makes a diagonal matrix of a vector. */
  static final String SPREAD = "diagonal_matrix";

  private static final Matrices VIEWS = new Matrices();

  Stored(String variable, Type stored) {
    this(variable, stored, "", Transposition.PLAIN, false, Sign.NONE);
  }

  // Spelled out because chains of these are looked up all the time, and a record's own are slow at
  // first.
  @Override
  public boolean equals(Object other) {
    return other instanceof Stored that
        && variable.equals(that.variable)
        && order == that.order
        && inverse == that.inverse
        && view.equals(that.view)
        && stored.equals(that.stored)
        && sign == that.sign;
  }

  @Override
  public int hashCode() {
    return 31 * (31 * variable.hashCode() + order.name().hashCode() + (inverse ? 1 : 0))
        + view.hashCode();
  }

  /** That of {@link #operand}. */
  Type type() {
    return order.view(view.isEmpty() || isSpread() ? stored : VIEWS.view(view, stored), VIEWS);
  }

  String kind() {
    return view.isEmpty() ? stored.kind() : isSpread() ? "diagonal" : "triangular";
  }

  boolean is(String kind) {
    return kind().equals(kind);
  }

  boolean isLower() {
    return type().is("lower");
  }

  boolean isSpread() {
    return view.equals(SPREAD);
  }

  boolean isSelfImage() {
    return is("hermitian") || is("symmetric");
  }

  @Override
  public boolean isDiagonal() {
    return is("diagonal");
  }

  boolean hasUnitDiagonal() {
    return is("triangular") && (type().is("unit") || type().is("given"));
  }

  boolean isBare() {
    return view.isEmpty() && order == Transposition.PLAIN && !inverse;
  }

  /** The variable as it is. */
  Stored bare() {
    return new Stored(variable, stored);
  }

  @Override
  public Size rows() {
    return side(order.transposes());
  }

  @Override
  public Size columns() {
    return side(!order.transposes());
  }

  private Size side(boolean second) {
    return stored.sizes().get(second && !isSpread() ? stored.sizes().size() - 1 : 0);
  }

  @Override
  public Stream<String> variables() {
    return Stream.of(variable);
  }

  /** This factor, but for its inversion and spreading, as an operand. */
  Expr operand() {
    Expr operand = new Expr.Name(variable);
    operand = view.isEmpty() || isSpread() ? operand : new Expr.Apply(view, operand);
    for (String flip : order.views()) {
      operand = new Expr.Apply(flip, operand);
    }
    return operand;
  }

  @Override
  public Expr formula() {
    Expr matrix = isSpread() ? new Expr.Apply("diag", operand()) : operand();
    return inverse ? new Expr.Apply("inv", matrix) : matrix;
  }

  @Override
  public Stored flipped(Transposition flip) {
    Transposition next = order.then(flip);
    if (is("pivots")) {
      return flip.transposes() ? inverted() : this;
    } else if (isDiagonal()) {
      boolean real = !isSpread() || sign != Sign.NONE;
      next = next.conjugates() && !real ? Transposition.CONJUGATED : Transposition.PLAIN;
    } else if (isSelfImage() && (next == image() || next == Transposition.CONJUGATED)) {
      next = next.then(image());
    }
    return new Stored(variable, stored, view, next, inverse, sign);
  }

  /** The same Hermitian or symmetric value, as if its other triangle were stored. */
  Stored mirrored() {
    return new Stored(variable, stored, view, order.then(image()), inverse, sign);
  }

  private Transposition image() {
    return is("hermitian") ? Transposition.ADJOINT : Transposition.TRANSPOSED;
  }

  Stored inverted() {
    return new Stored(variable, stored, view, order, !inverse, sign);
  }

  Stored signed(Sign known) {
    return new Stored(variable, stored, view, order, inverse, known);
  }

  /** The same view of a variable of the same type. */
  Stored in(Stored other) {
    return new Stored(other.variable, stored, view, order, inverse, sign);
  }

  /** A triangle of a bare variable, or a vector spread. */
  Stored cut(String part) {
    return !part.equals(SPREAD) && VIEWS.view(part, stored).equals(stored)
        ? this
        : new Stored(variable, stored, part, order, inverse, Sign.NONE);
  }

  static List<Stored> adjoint(List<Stored> chain) {
    return flipped(chain, Transposition.ADJOINT);
  }

  static List<Stored> flipped(List<Stored> chain, Transposition flip) {
    if (flip == Transposition.PLAIN) {
      return chain;
    }
    List<Stored> flipped = new ArrayList<>(chain.size());
    for (Stored factor : flip.transposes() ? Lists.reverse(chain) : chain) {
      flipped.add(factor.flipped(flip));
    }
    return flipped;
  }

  @Override
  public String toString() {
    return formula().toString();
  }
}
