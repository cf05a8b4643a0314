package org.dxter.internal.codegen.kernel;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.codegen.print.Index;

/**
 * The lanes that are at work.
 *
 * @param limit the variable that says where they end, if that is only known as the code runs
 */
record Lanes(int from, int to, Optional<Index> limit) {
  /** The work is on single numbers. */
  static final Lanes NONE = new Lanes(0, 1, Optional.empty());

  static Lanes of(int from, int to) {
    return to - from == 1 ? NONE : new Lanes(from, to, Optional.empty());
  }

  boolean areMany() {
    return !equals(NONE);
  }

  /** The pieces of some rows that lie in one register each, by their first rows. */
  static Map<Integer, Lanes> cover(int offset, int rows, Optional<Index> more, int width) {
    Map<Integer, Lanes> pieces = new LinkedHashMap<>();
    for (int at = 0; at < rows; ) {
      int from = Math.floorMod(offset + at, width);
      int count = Math.min(width - from, rows - at);
      pieces.put(at, of(from, from + count));
      at += count;
    }
    more.ifPresent(limit -> pieces.put(rows, new Lanes(0, width, more)));
    return pieces;
  }
}
