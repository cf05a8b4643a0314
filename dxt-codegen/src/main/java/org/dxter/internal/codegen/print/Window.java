package org.dxter.internal.codegen.print;

import java.util.ArrayList;
import java.util.List;

/**
 * Some entries of a column-major array, in terms of its storage.
 *
 * @param stride the array's leading dimension
 * @param starts the first row and the first column
 */
record Window(String array, String stride, List<Index> starts, List<Index> lengths) {
  Window slice(int axis, Index from, Index to) {
    List<Index> first = new ArrayList<>(starts);
    List<Index> count = new ArrayList<>(lengths);
    first.set(axis, starts.get(axis).plus(from));
    count.set(axis, to.minus(from));
    return new Window(array, stride, first, count);
  }

  /** This window together with the one that follows it. */
  Window join(Window next, int axis) {
    return slice(axis, Index.ZERO, lengths.get(axis).plus(next.lengths.get(axis)));
  }

  /** The first entry. */
  String entry() {
    Index row = starts.get(0);
    Index column = starts.get(1);
    if (column.equals(Index.ZERO)) {
      return array + "[" + row + "]";
    } else if (stride.equals("1")) {
      return array + "[" + row.plus(column) + "]";
    }
    return array
        + "["
        + (row.equals(Index.ZERO) ? "" : row + " + ")
        + column.bracketed()
        + " * "
        + stride
        + "]";
  }
}
