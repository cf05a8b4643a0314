package org.dxter.internal.dla.matrix;

import java.util.Collection;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;

/**
 * Derives what a loop's iterations share from the blocks that its body reads and writes. Blocks
 * relate only as before, at or after the current one, so a few iterations show every case.
 *
 * @param touched the blocks that a body reads or writes
 */
record Dependences(Collection<Node.Parameter> touched, Collection<Node.Parameter> written) {
  private static final int BLOCKS = 4;

  /** Whether no iteration touches what another writes. */
  static boolean independent(Loop loop) {
    Dependences body = new Dependences(loop.body().nodes(Node.Parameter.class), loop.written());
    return loop.header().range().isEmpty() || body.mayFollow(body, false);
  }

  /** The same of one of its inputs. */
  static boolean independent(Loop loop, int input) {
    Dependences body =
        new Dependences(
            loop.body().nodes(Node.Parameter.class),
            loop.written().stream().filter(block -> block.index() == input).toList());
    return body.mayFollow(body, false);
  }

  /**
   * Whether each iteration of this body may run after the earlier iterations of another, though it
   * was to run before all of them.
   */
  boolean mayFollow(Dependences other, boolean backward) {
    for (int early = 0; early < BLOCKS; early++) {
      for (int late = early + 1; late < BLOCKS; late++) {
        int mine = backward ? early : late;
        int theirs = backward ? late : early;
        if (meet(written, mine, other.touched, theirs)
            || meet(touched, mine, other.written, theirs)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether some blocks of one iteration share entries with some of another. */
  private static boolean meet(
      Collection<Node.Parameter> these, int mine, Collection<Node.Parameter> those, int theirs) {
    for (Node.Parameter one : these) {
      for (Node.Parameter other : those) {
        if (one.index() == other.index() && overlap(one.part(), mine, other.part(), theirs)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean overlap(String one, int mine, String other, int theirs) {
    return IntStream.range(0, one.length())
        .allMatch(axis -> (span(one.charAt(axis), mine) & span(other.charAt(axis), theirs)) != 0);
  }

  /** A bit for each block of the unrolled loop that a part covers. */
  private static int span(char part, int iteration) {
    int[] edges = {0, iteration, iteration + 1, BLOCKS};
    return (1 << edges[part - '0' + 1]) - (1 << edges[part - '0']);
  }
}
