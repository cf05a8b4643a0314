package org.dxter.internal.dla.seed;

import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Expr;

/**
 * What a formula stands for: a matrix, or a scalar, which is held as a multiple of the identity.
 */
record Reading(MatrixSum sum, boolean isScalar) {
  static Reading of(MatrixSum matrix) {
    return new Reading(matrix, false);
  }

  static Reading of(Stored matrix) {
    return of(MatrixSum.of(matrix));
  }

  static Reading of(Expr scalar) {
    return new Reading(MatrixSum.of(scalar), true);
  }

  /** Whether it is a scalar, or a 1 by 1 matrix, which can stand for one. */
  boolean isNumber() {
    return isScalar || (!sum.sizes().isEmpty() && sum.sizes().stream().allMatch(Size::isOne));
  }
}
