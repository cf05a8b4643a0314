package org.dxter.internal.c.algebra;

/**
 * A view, and how to read it.
 *
 * @param lower the triangle that is read, if only one is
 */
public record Factor(View view, Form form, boolean lower, boolean inverse) {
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

  static Factor of(View view, Form form) {
    return new Factor(view, form, false, false);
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

  Factor as(Form other) {
    return new Factor(view, other, lower, inverse);
  }

  Factor inverted() {
    return new Factor(view, form, lower, !inverse);
  }

  /** The entries that it reads, the way round in which they lie. */
  public Factor stored() {
    Factor plain = new Factor(view, form, lower, false);
    return view.isRowMajor() ? plain : plain.transposed();
  }

  public Factor transposed() {
    return form == Form.DIAGONAL
        ? this
        : new Factor(view.transposed(), form, isTriangle() && !lower, inverse);
  }
}
