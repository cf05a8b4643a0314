package org.dxter.internal.dla.matrix;

import com.google.common.collect.Lists;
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
 */
final class Dependences {
  private static final int BLOCKS = 4;

  /** One block of the unrolled loop, in the value behind a tunnel. */
  private record Cell(int tunnel, List<Integer> position) {}

  private Dependences() {}

  static boolean independent(Loop loop) {
    if (loop.header().range().isEmpty()) {
      return true;
    }
    List<Node.Parameter> touched = loop.body().nodes(Node.Parameter.class);
    for (int writer = 0; writer < BLOCKS; writer++) {
      for (int other = 0; other < BLOCKS; other++) {
        if (other != writer
            && !Collections.disjoint(cells(loop.written(), writer), cells(touched, other))) {
          return false;
        }
      }
    }
    return true;
  }

  private static Set<Cell> cells(List<Node.Parameter> blocks, int iteration) {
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
