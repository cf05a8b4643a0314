package org.dxter.internal.c.algebra;

/**
 * A view, and how to read it.
 *
 * @param lower the triangle that is read, if only one is
 */
public record MatrixFactor(View view, Form form, boolean lower, boolean inverse) {
  /** What the entries stand for. */
  public enum Form {
    GENERAL,
    TRIANGULAR,
    /** A triangle with ones for its diagonal. */
    UNIT,
    SYMMETRIC,
    ONES,
    /** A triangle without its diagonal. No library takes one. */
    STRICT,
    /** A diagonal matrix, whose view is a vector. No library takes one. */
    DIAGONAL
  }

  static MatrixFactor of(View view, Form form) {
    return new MatrixFactor(view, form, false, false);
  }

  public boolean isTriangle() {
    return form != Form.GENERAL && form != Form.ONES && form != Form.DIAGONAL;
  }

  /** How many entries it reads, given a guess for the sizes that only a run decides. */
  public double entries(long guess) {
    double all =
        (double) view.rows().known().orElse(guess) * (double) view.columns().known().orElse(guess);
    return isTriangle() ? all / 2 : all;
  }

  MatrixFactor as(Form other) {
    return new MatrixFactor(view, other, lower, inverse);
  }

  MatrixFactor inverted() {
    return new MatrixFactor(view, form, lower, !inverse);
  }

  /** The entries that it reads, the way round in which they lie. */
  public MatrixFactor stored() {
    MatrixFactor plain = new MatrixFactor(view, form, lower, false);
    return view.isRowMajor() ? plain : plain.transposed();
  }

  public MatrixFactor transposed() {
    return form == Form.DIAGONAL
        ? this
        : new MatrixFactor(view.transposed(), form, isTriangle() && !lower, inverse);
  }
}
