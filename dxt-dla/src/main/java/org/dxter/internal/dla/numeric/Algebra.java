package org.dxter.internal.dla.numeric;

import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Diagnostic;

/** Arithmetic by its plain definitions: what all generated code is measured against. */
final class Algebra {
  /** A matrix that has no inverse. */
  static final class Singular extends Diagnostic {
    private static final long serialVersionUID = 1L;

    Singular(String message) {
      super(message);
    }

    @Override
    protected Diagnostic saying(String message) {
      return new Singular(message);
    }
  }

  private Algebra() {}

  static void requireAlike(Dense.Axis first, Dense.Axis second) {
    if (!first.equals(second)) {
      throw new Diagnostic(
          first.stride() == 1 && second.stride() == 1
              ? "shapes do not conform: "
                  + first.length()
                  + " rows or columns meet "
                  + second.length()
              : "a process combines entries that do not belong together");
    }
  }

  static Dense sum(Dense a, Dense b) {
    requireAlike(a.rows(), b.rows());
    requireAlike(a.columns(), b.columns());
    return a.map((i, j) -> a.get(i, j).add(b.get(i, j)));
  }

  static Dense scaled(Complex factor, Dense a) {
    return a.map((i, j) -> factor.multiply(a.get(i, j)));
  }

  static Dense product(Dense a, Dense b) {
    requireAlike(a.columns(), b.rows());
    return Dense.of(a.rows(), b.columns(), (i, j) -> dot(a, i, b, j, a.columns().length()));
  }

  private static Complex dot(Dense a, int row, Dense b, int column, int length) {
    Complex sum = Complex.ZERO;
    for (int k = 0; k < length; k++) {
      sum = sum.add(a.get(row, k).multiply(b.get(k, column)));
    }
    return sum;
  }

  private static int order(Dense a) {
    requireAlike(a.rows(), a.columns());
    requireAlike(a.rows(), Dense.Axis.whole(a.rows().length()));
    return a.rows().length();
  }

  /** Gauss-Jordan in place. The operands of checks have large diagonals, so need no pivoting. */
  static Dense inverse(Dense a) {
    Dense result = a;
    for (int pivot = 0; pivot < order(a); pivot++) {
      Dense x = result;
      int k = pivot;
      if (x.get(k, k).abs() == 0) {
        throw new Singular("a singular matrix is inverted");
      }
      Complex scale = x.get(k, k).reciprocal();
      result =
          x.map(
              (i, j) -> {
                Complex row = j == k ? scale : x.get(k, j).multiply(scale);
                Complex kept = j == k ? Complex.ZERO : x.get(i, j);
                return i == k ? row : kept.subtract(x.get(i, k).multiply(row));
              });
    }
    return result;
  }

  static Dense shifted(Dense a, Complex shift) {
    return a.map((i, j) -> a.depth(i, j) == 0 ? a.get(i, j).add(shift) : a.get(i, j));
  }

  /** The diagonal alone, or all but it. */
  static Dense diagonal(Dense a, boolean alone) {
    return a.map((i, j) -> (a.depth(i, j) == 0) == alone ? a.get(i, j) : Complex.ZERO);
  }

  /** The Frobenius norm. The entries are scaled, so that no square leaves the range. */
  static double norm(Dense a) {
    double largest = Structure.GENERAL.norm(a);
    double sum = 0;
    for (int j = 0; j < a.columns().length(); j++) {
      for (int i = 0; i < a.rows().length(); i++) {
        double scaled = a.get(i, j).abs() / largest;
        sum += scaled * scaled;
      }
    }
    return largest == 0 ? 0 : largest * Math.sqrt(sum);
  }
}
