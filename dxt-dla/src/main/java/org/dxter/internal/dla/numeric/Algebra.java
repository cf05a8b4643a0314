package org.dxter.internal.dla.numeric;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Scalars;

/** Arithmetic by its plain definitions: what all generated code is measured against. */
public final class Algebra {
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

  public static Dense sum(Dense a, Dense b) {
    requireAlike(a.rows(), b.rows());
    requireAlike(a.columns(), b.columns());
    return a.map((i, j) -> a.get(i, j).add(b.get(i, j)));
  }

  /** As in the BLAS, a factor of zero clears an entry, whatever it holds. */
  public static Dense scaled(Complex factor, Dense a) {
    return a.map((i, j) -> Scalars.holds(factor) ? factor.multiply(a.get(i, j)) : Complex.ZERO);
  }

  public static Dense product(Dense a, Dense b) {
    requireAlike(a.columns(), b.rows());
    return Dense.of(a.rows(), b.columns(), (i, j) -> dot(a, i, b, j, a.columns().length()));
  }

  private static Complex dot(Dense a, int row, Dense b, int column, int length) {
    double real = 0;
    double imaginary = 0;
    for (int k = 0; k < length; k++) {
      Complex x = a.get(row, k);
      Complex y = b.get(k, column);
      real += x.getReal() * y.getReal() - x.getImaginary() * y.getImaginary();
      imaginary += x.getReal() * y.getImaginary() + x.getImaginary() * y.getReal();
    }
    return new Complex(real, imaginary);
  }

  private static int order(Dense a) {
    requireAlike(a.rows(), a.columns());
    requireAlike(a.rows(), Dense.Axis.whole(a.rows().length()));
    return a.rows().length();
  }

  /** Gauss-Jordan in place. */
  static Dense inverse(Dense a) {
    Dense result = a;
    List<Integer> swaps = new ArrayList<>();
    for (int pivot = 0; pivot < order(a); pivot++) {
      int k = pivot;
      swaps.add(pivotRow(result, k));
      Dense x = exchanged(result, k, swaps.get(k));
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
    for (int k = swaps.size() - 1; k >= 0; k--) {
      result = exchanged(result.view("transpose"), k, swaps.get(k)).view("transpose");
    }
    return result;
  }

  /** A diagonal entry stays the pivot unless it is small, so that a triangle keeps its zeros. */
  private static int pivotRow(Dense a, int k) {
    int row = k + largest(a.slice(0, k, a.rows().length()).slice(1, k, k + 1));
    return a.get(k, k).abs() < a.get(row, k).abs() / 4 ? row : k;
  }

  private static Dense exchanged(Dense a, int one, int other) {
    return one == other ? a : a.map((i, j) -> a.get(i == one ? other : i == other ? one : i, j));
  }

  /** The logarithm of the determinant's size, by elimination. */
  static double logDeterminant(Dense a) {
    Dense rest = a;
    double sum = 0;
    for (int pivot = 0; pivot < order(a); pivot++) {
      int k = pivot;
      Dense x = exchanged(rest, k, pivotRow(rest, k));
      sum += Math.log(x.get(k, k).abs());
      rest =
          x.map(
              (i, j) ->
                  i > k
                      ? x.get(i, j).subtract(x.get(i, k).divide(x.get(k, k)).multiply(x.get(k, j)))
                      : Complex.ZERO);
    }
    return sum;
  }

  /** The sum of all entries. */
  static Dense total(Dense a) {
    Complex sum = Complex.ZERO;
    for (int j = 0; j < a.columns().length(); j++) {
      for (int i = 0; i < a.rows().length(); i++) {
        sum = sum.add(a.get(i, j));
      }
    }
    return Dense.scalar(sum);
  }

  /** The diagonal matrix of a column. */
  static Dense spread(Dense column) {
    return Dense.of(
        column.rows(), column.rows(), (i, j) -> i == j ? column.get(i, 0) : Complex.ZERO);
  }

  /** The second matrix with what fits of a corner of the first. Each flag is 1 for the far end. */
  static Dense withCorner(Dense from, Dense to, int low, int late) {
    int down = low * (from.rows().length() - to.rows().length());
    int right = late * (from.columns().length() - to.columns().length());
    return to.map(
        (i, j) ->
            i + down >= 0
                    && i + down < from.rows().length()
                    && j + right >= 0
                    && j + right < from.columns().length()
                ? from.get(i + down, j + right)
                : to.get(i, j));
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

  /** The first row with the largest entry in the first column, by the BLAS's measure. */
  static int largest(Dense a) {
    return IntStream.range(0, a.rows().length())
        .boxed()
        .max(
            Comparator.comparing(
                i -> Math.abs(a.get(i, 0).getReal()) + Math.abs(a.get(i, 0).getImaginary())))
        .orElseThrow(() -> new Diagnostic("an empty column has no largest entry"));
  }

  /**
   * Pivots are a column whose entry i says how far below row i the row lies that it is swapped
   * with, so a block of them means the same for a block of the matrix.
   */
  static Dense swapRows(Dense pivots, Dense a) {
    requireAlike(a.rows(), Dense.Axis.whole(a.rows().length()));
    List<Integer> rows = new ArrayList<>(IntStream.range(0, a.rows().length()).boxed().toList());
    for (int k = 0; k < pivots.rows().length(); k++) {
      int row = k + (int) pivots.get(k, 0).getReal();
      if (row < k || row >= rows.size()) {
        throw new Diagnostic("a pivot names a row that is not there");
      }
      Collections.swap(rows, k, row);
    }
    return a.map((i, j) -> a.get(rows.get(i), j));
  }
}
