package org.dxter.internal.elemental;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimap;
import java.util.List;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.core.graph.Node;

/** The lines that align a temporary. Views move in every iteration, so they run each time. */
final class AlignmentCalls {
  /** What Elemental calls the row indices and the column indices. */
  private static final List<String> AXES = List.of("Col", "Row");

  private AlignmentCalls() {}

  static List<String> of(Node temporary, Alignments plan, Scope scope) {
    String name = scope.variable(temporary);
    List<Dist> dists = Dist.stored(temporary.type());
    Multimap<String, String> calls = LinkedListMultimap.create();
    for (int axis = 0; axis < 2; axis++) {
      Dist dist = dists.get(axis);
      if (dist != Dist.STAR) {
        String stride = name + "." + AXES.get(axis) + "Stride()";
        calls.putAll(
            AXES.get(axis) + "s",
            plan.anchor(temporary, dist.family())
                .map(anchor -> follow(anchor, dist, stride, scope))
                .orElse(List.of("(0)")));
      }
    }
    List<String> distinct = calls.values().stream().distinct().toList();
    if (distinct.size() == 1 && distinct.get(0).startsWith("With")) {
      return List.of(name + ".Align" + distinct.get(0) + ";");
    }
    return calls.entries().stream()
        .map(each -> name + ".Align" + each.getKey() + each.getValue() + ";")
        .toList();
  }

  /** The ends of the calls that align an axis. AlignWith gives MC only the tiles of VC. */
  private static List<String> follow(Node anchor, Dist dist, String stride, Scope scope) {
    int axis = Dist.axis(anchor.type(), dist.family());
    Dist model = Dist.of(anchor.type()).get(axis);
    String with = "With(" + scope.variable(anchor) + ")";
    String owner =
        scope.variable(anchor) + "." + AXES.get(Printer.storageAxis(anchor, axis)) + "Align()";
    return model == dist || model == dist.family()
        ? List.of(with)
        : List.of(with, "(" + owner + " % " + stride + ")");
  }
}
