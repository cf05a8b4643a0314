package org.dxter.internal.codegen.print;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.graph.Type;

/**
 * A block of a loop, or several joined, in terms of its storage.
 *
 * @param parts for rows and for columns; empty if that axis is not split
 */
public record View(String name, String whole, Type type, List<Optional<Span>> parts) {
  /**
   * The parts of a sweep, each 0, 1 or 2, from the first to the last.
   *
   * @param beyond whether the axis goes on where the sweep ends, and the last part with it
   */
  public record Span(int first, int last, boolean beyond) {
    /** As in FLAME, several parts are the top or bottom, or the left or right. */
    String label(int axis) {
      if (first == last) {
        return "" + first;
      }
      return last - first == 2 ? "x" : "" + "TBLR".charAt(2 * axis + first);
    }

    /** The same by numbers, which do not depend on the axis. */
    String digits() {
      return first == last ? "" + first : first + "" + last;
    }
  }

  /** The same as one with the block that follows it. */
  List<Optional<Span>> through(View last) {
    return Streams.zip(
            parts.stream(),
            last.parts.stream(),
            (from, to) -> from.flatMap(a -> to.map(b -> new Span(a.first(), b.last(), b.beyond()))))
        .toList();
  }
}
