package org.dxter.internal.elemental;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    Map<String, String> calls = new LinkedHashMap<>();
    for (int axis = 0; axis < 2; axis++) {
      Dist dist = dists.get(axis);
      if (dist != Dist.STAR) {
        String stride = name + "." + AXES.get(axis) + "Stride()";
        calls.put(
            AXES.get(axis) + "s",
            plan.anchor(temporary, dist.family())
                .map(anchor -> follow(anchor, dist, stride, scope))
                .orElse("(0)"));
      }
    }
    List<String> distinct = calls.values().stream().distinct().toList();
    if (distinct.size() == 1 && distinct.get(0).startsWith("With")) {
      return List.of(name + ".Align" + distinct.get(0) + ";");
    }
    return calls.entrySet().stream()
        .map(each -> name + ".Align" + each.getKey() + each.getValue() + ";")
        .toList();
  }

  /** The end of a call that aligns an axis. AlignWith takes VC from MC, but not MC from VC. */
  private static String follow(Node anchor, Dist dist, String stride, Scope scope) {
    int axis = Dist.axis(anchor.type(), dist.family());
    Dist model = Dist.of(anchor.type()).get(axis);
    if (model == dist || model == dist.family()) {
      return "With(" + scope.variable(anchor) + ")";
    }
    return "("
        + scope.variable(anchor)
        + "."
        + AXES.get(Printer.storageAxis(anchor, axis))
        + "Align() % "
        + stride
        + ")";
  }
}
