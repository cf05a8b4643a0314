package org.dxter.internal.c.nest;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;

/**
 * Loops whose iterations are independent problems, wherever they stand in a nest. The nest of one
 * problem has their counters for parameters.
 *
 * @param whole all the problems, for a guard that their arrays are apart
 */
public record Batch(List<Axis> loops, Nest whole) {
  /**
   * The nest of one problem.
   *
   * @throws Declined if the draft is no batch
   */
  static Nest of(Draft draft, Model model) {
    Nest whole = model.asWritten(draft, false);
    if (whole.dependences().accesses().hasRows()) {
      throw new Declined("its problems may lie anywhere, and only a guard for each can tell");
    }
    List<Axis> loops = loops(whole);
    Map<Atom, Poly> parameters = new HashMap<>();
    loops.forEach(each -> parameters.put(each.counter(), parameter(each).poly()));
    List<Assignment> statements =
        whole.written().stream()
            .map(each -> each.in(each.domain().without(loops::contains)).substitute(parameters))
            .toList();
    Nest one = model.of(draft.with(statements, List.of()), false);
    Set<CExpr> left = one.steps().stream().map(Assignment::target).collect(toSet());
    List<Assignment> lasting =
        whole.written().stream()
            .filter(each -> !(each.target() instanceof CExpr.Use) || left.contains(each.target()))
            .toList();
    for (Axis loop : loops) {
      for (Assignment first : lasting) {
        for (Assignment second : whole.written()) {
          if (whole.dependences().carries(loop.counter(), first, second)) {
            throw new Declined("the problems depend on each other");
          }
        }
      }
    }
    return one.in(new Batch(loops, whole));
  }

  /** A counter, as one problem sees it. */
  private static Atom parameter(Axis loop) {
    return Atom.parameter(loop.counter().text(), CType.Integral.LONG);
  }

  /** As many as leave each place two counters, and those first that move the most places. */
  private static List<Axis> loops(Nest nest) {
    List<Assignment> all = nest.written();
    List<Access> accesses =
        all.stream().flatMap(each -> each.places().stream()).distinct().map(nest::access).toList();
    List<Axis> candidates = new ArrayList<>(all.get(0).domain().loops());
    candidates.removeIf(
        loop ->
            !loop.range().isFixed() || !all.stream().allMatch(each -> isFree(loop, each, nest)));
    candidates.sort(
        Comparator.comparing(
            loop ->
                -accesses.stream()
                    .filter(each -> each.counters().contains(loop.counter()))
                    .count()));
    for (int count = 0; count <= candidates.size(); count++) {
      List<Axis> loops = candidates.subList(0, count);
      List<Atom> counters = Lists.transform(loops, Axis::counter);
      if (accesses.stream()
          .allMatch(
              each -> each.counters().stream().filter(c -> !counters.contains(c)).count() <= 2)) {
        if (count == 0 || all.stream().allMatch(each -> each.domain().depth() < 3 + loops.size())) {
          break;
        }
        return all.get(0).domain().loops().stream().filter(loops::contains).toList();
      }
    }
    throw new Declined("it is no batch of matrix products");
  }

  /**
   * Whether a loop is around a statement, bounds none of its others, and moves any array target.
   */
  private static boolean isFree(Axis loop, Assignment statement, Nest nest) {
    return statement.domain().loops().contains(loop)
        && !statement.domain().reads(loop.counter())
        && (statement.target() instanceof CExpr.Use
            || nest.access(statement.target()).counters().contains(loop.counter()));
  }
}
