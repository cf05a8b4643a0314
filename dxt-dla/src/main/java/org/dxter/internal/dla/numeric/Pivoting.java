package org.dxter.internal.dla.numeric;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * LU factorization and row swaps by their plain definitions, on blocks that lie one below the
 * other.
 *
 * <p>Pivots are a column whose entry i says how far below row i the row lies that it is swapped
 * with, so a block of them means the same for a block of the matrix.
 */
final class Pivoting {
  private Pivoting() {}

  /** The factors in place of each block, and then the pivots. */
  static List<Dense> factor(List<Dense> blocks, boolean pivot) {
    Dense a = stack(blocks);
    Dense pivots = Dense.of(a.columns(), Dense.Axis.whole(1), (i, j) -> Complex.ZERO);
    for (int k = 0; k < a.columns().length(); k++) {
      int row = pivot ? largest(a, k) : k;
      pivots.set(k, 0, new Complex(row - k));
      swap(a, k, row);
      for (int i = k + 1; i < a.rows().length(); i++) {
        a.set(i, k, a.get(i, k).divide(a.get(k, k)));
        for (int j = k + 1; j < a.columns().length(); j++) {
          a.set(i, j, a.get(i, j).subtract(a.get(i, k).multiply(a.get(k, j))));
        }
      }
    }
    return ImmutableList.<Dense>builder().addAll(unstack(a, blocks)).add(pivots).build();
  }

  static List<Dense> swapRows(Dense pivots, List<Dense> blocks) {
    Dense a = stack(blocks);
    for (int k = 0; k < pivots.rows().length(); k++) {
      int row = k + (int) pivots.get(k, 0).getReal();
      if (row < k || row >= a.rows().length()) {
        throw new Diagnostic("a pivot names a row that is not there");
      }
      swap(a, k, row);
    }
    return unstack(a, blocks);
  }

  /** The row of the largest entry from the diagonal down, by the BLAS's measure. */
  private static int largest(Dense a, int column) {
    ToDoubleFunction<Integer> size =
        i -> Math.abs(a.get(i, column).getReal()) + Math.abs(a.get(i, column).getImaginary());
    return Collections.max(
        IntStream.range(column, a.rows().length()).boxed().toList(),
        Comparator.comparingDouble(size));
  }

  private static void swap(Dense a, int first, int second) {
    for (int j = 0; j < a.columns().length(); j++) {
      Complex kept = a.get(first, j);
      a.set(first, j, a.get(second, j));
      a.set(second, j, kept);
    }
  }

  private static Dense stack(List<Dense> blocks) {
    Dense stack = blocks.get(0).map(blocks.get(0)::get);
    for (Dense block : blocks.subList(1, blocks.size())) {
      Dense top = stack;
      int height = top.rows().length();
      Algebra.requireAlike(top.columns(), block.columns());
      stack =
          Dense.of(
              Dense.Axis.whole(height + block.rows().length()),
              top.columns(),
              (i, j) -> i < height ? top.get(i, j) : block.get(i - height, j));
    }
    return stack;
  }

  private static List<Dense> unstack(Dense stack, List<Dense> like) {
    List<Dense> blocks = new ArrayList<>();
    int top = 0;
    for (Dense block : like) {
      blocks.add(stack.slice(0, top, top + block.rows().length()));
      top += block.rows().length();
    }
    return blocks;
  }
}
