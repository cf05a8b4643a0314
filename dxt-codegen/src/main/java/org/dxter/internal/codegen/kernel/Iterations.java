package org.dxter.internal.codegen.kernel;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.dla.matrix.Matrices;

/** What a loop's graph says of how its iterations can run. */
final class Iterations {
  private Iterations() {}

  static boolean isIn(String mode, Loop loop) {
    return loop.header().mode().filter(own -> own.name().equals(mode)).isPresent();
  }

  static Stream<Node> matrices(Loop loop) {
    return loop.inputs().stream().filter(each -> !Matrices.isScalar(each.type()));
  }

  /** Whether the body sees only the current blocks, so that all iterations have one shape. */
  static boolean areAlike(Loop loop) {
    return loop.body().nodes(Node.Parameter.class).stream()
        .allMatch(each -> each.part().matches("1*"));
  }

  static boolean splitsWhatItWrites(Loop loop) {
    return loop.written().stream().noneMatch(each -> each.part().isEmpty());
  }

  /**
   * Whether each can take a lane: they write only entries of their own, and all do the same. Only a
   * rule can say so of a loop that has others within it, since one of those may be the better.
   */
  static boolean fitLanes(Loop loop) {
    List<Loop> inner = loop.body().nested(Loop.class);
    return areAlike(loop)
        && splitsWhatItWrites(loop)
        && loop.header().axes().stream().allMatch(axes -> axes.size() <= 1)
        && (isIn("in_lanes", loop)
            || (inner.isEmpty() && goesDown(loop, loop.writtenInputs().get(0))))
        && onlyCompute(loop);
  }

  /** Whether the body has nothing but plain loops and arithmetic. */
  static boolean onlyCompute(Loop loop) {
    return loop.body().nested(Loop.class).stream()
            .allMatch(each -> each.header().entry().equals(Entry.PLAIN))
        && loop.body().nested(Call.class).stream()
            .allMatch(call -> call.isView() || call.isArithmetic());
  }

  /** Whether the loop goes down the columns of all that it splits, as those are stored. */
  static boolean goDown(Loop loop) {
    return IntStream.range(0, loop.inputs().size()).allMatch(input -> goesDown(loop, input));
  }

  private static boolean goesDown(Loop loop, int input) {
    return loop.header().axes().get(input).stream()
        .allMatch(axis -> Printer.storageAxis(loop.inputs().get(input), axis) == 0);
  }
}
