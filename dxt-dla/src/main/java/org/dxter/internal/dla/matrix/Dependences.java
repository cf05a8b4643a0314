package org.dxter.internal.dla.matrix;

import com.google.common.collect.Lists;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

  /** One block of the unrolled loop, in the value behind a tunnel. */
  private record Cell(int tunnel, List<Integer> position) {}

  /** Whether no iteration touches what another writes. */
  static boolean independent(Loop loop) {
    Dependences body = new Dependences(loop.body().nodes(Node.Parameter.class), loop.written());
    return loop.header().range().isEmpty() || body.mayFollow(body, false);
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
        if (!Collections.disjoint(cells(written, mine), cells(other.touched, theirs))
            || !Collections.disjoint(cells(touched, mine), cells(other.written, theirs))) {
          return false;
        }
      }
    }
    return true;
  }

  private static Set<Cell> cells(Collection<Node.Parameter> blocks, int iteration) {
    Set<Cell> cells = new HashSet<>();
    for (Node.Parameter block : blocks) {
      List<List<Integer>> spans =
          block.part().chars().mapToObj(digit -> span(digit - '0', iteration)).toList();
      Lists.cartesianProduct(spans).forEach(at -> cells.add(new Cell(block.index(), at)));
    }
    return cells;
  }

  private static List<Integer> span(int part, int iteration) {
    int[] edges = {0, iteration, iteration + 1, BLOCKS};
    return IntStream.range(edges[part], edges[part + 1]).boxed().toList();
  }
}
