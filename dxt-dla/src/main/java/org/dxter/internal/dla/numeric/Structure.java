package org.dxter.internal.dla.numeric;

import com.google.common.base.Ascii;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Transposition;

/** Which entries of a matrix are stored, and what the others stand for. */
public record Structure(Shape shape, boolean lower, boolean unit) {
  public static final Structure GENERAL = new Structure(Shape.GENERAL, false, false);

  /** What lies in the triangle that is not stored. */
  public enum Shape {
    SCALAR,
    GENERAL,
    /** One column holds the diagonal. */
    DIAGONAL,
    TRIANGULAR,
    HERMITIAN,
    SYMMETRIC
  }

  /** The structure of a type, given what the caller says of a diagonal that is left to it. */
  public static Structure of(Type type, boolean givenUnit) {
    Shape shape =
        switch (type.kind()) {
          case "scalar" -> Shape.SCALAR;
          case "diagonal" -> Shape.DIAGONAL;
          case "triangular" -> Shape.TRIANGULAR;
          case "hermitian" -> Shape.HERMITIAN;
          case "symmetric" -> Shape.SYMMETRIC;
          default -> Shape.GENERAL;
        };
    return new Structure(
        shape, type.is("lower"), type.is("unit") || (givenUnit && type.is("given")));
  }

  /** The kind of the types that have this structure. */
  public String kind() {
    return shape == Shape.GENERAL ? "matrix" : Ascii.toLowerCase(shape.name());
  }

  /** The traits that all of them have. */
  List<String> traits() {
    String triangle = lower ? "lower" : "upper";
    if (shape == Shape.TRIANGULAR) {
      return List.of(triangle, unit ? "unit" : "non_unit");
    }
    return isMirrored() ? List.of(triangle) : List.of();
  }

  /** Whether an entry is stored, by how far below the diagonal it lies. */
  public boolean stores(int depth) {
    if (shape == Shape.SCALAR || shape == Shape.GENERAL || shape == Shape.DIAGONAL) {
      return true;
    }
    return depth == 0 ? !unit : (depth > 0) == lower;
  }

  /** The largest stored entry, or NaN if any is. */
  public double norm(Dense a) {
    double norm = 0;
    for (int i = 0; i < a.rows().length(); i++) {
      for (int j = 0; j < a.columns().length(); j++) {
        norm = stores(i - j) ? Math.max(norm, a.get(i, j).abs()) : norm;
      }
    }
    return norm;
  }

  /** Whether the triangle that is not stored is an image of the other. */
  public boolean isMirrored() {
    return shape == Shape.HERMITIAN || shape == Shape.SYMMETRIC;
  }

  /** The flip that gives that image. */
  public Transposition mirror() {
    return shape == Shape.HERMITIAN ? Transposition.ADJOINT : Transposition.TRANSPOSED;
  }

  public Structure transposed() {
    return traits().isEmpty() ? this : new Structure(shape, !lower, unit);
  }

  /** The matrix with every entry spelled out. */
  public Dense expand(Dense a) {
    if (shape == Shape.SCALAR || shape == Shape.GENERAL) {
      return a;
    } else if (shape == Shape.DIAGONAL) {
      return Algebra.spread(a);
    } else if (isMirrored()) {
      Algebra.requireAlike(a.rows(), a.columns());
      Dense image = a.view(shape == Shape.HERMITIAN ? Expr.ADJOINT : "transpose");
      return a.map((i, j) -> (stores(a.depth(i, j)) ? a : image).get(i, j));
    }
    return a.map(
        (i, j) ->
            stores(a.depth(i, j)) ? a.get(i, j) : a.depth(i, j) == 0 ? Complex.ONE : Complex.ZERO);
  }
}
