package org.dxter.internal.c.nest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * Makes a last tile of a loop that does for the remaining entries what the tiles did for theirs.
 */
final class Remainders {
  private Remainders() {}

  /** The scalars that only such a loop sets must pass a test. */
  static Draft joined(Draft draft, Predicate<Variable> dead) {
    Draft result = draft;
    for (Axis loop : draft.loops()) {
      if (draft.tiles().containsValue(loop.counter())) {
        result = joined(result, loop, dead).orElse(result);
      }
    }
    return result;
  }

  private static Optional<Draft> joined(Draft draft, Axis whole, Predicate<Variable> dead) {
    List<Assignment> all = draft.assignments();
    List<Assignment> tiled =
        all.stream().filter(each -> each.domain().loops().contains(whole)).toList();
    if (tiled.isEmpty()) {
      return Optional.empty();
    }
    IterationDomain around = tiled.get(0).domain();
    int depth = around.loops().indexOf(whole) - 1;
    Axis tile = around.loops().get(depth);
    int end = all.indexOf(tiled.get(0)) + tiled.size();
    if (!whole.counter().equals(draft.tiles().get(tile.counter()))
        || all.stream().filter(each -> each.domain().loops().contains(tile)).count() > tiled.size()
        || end == all.size()
        || all.get(end).domain().depth() == depth
        || all.get(end).domain().common(around) != depth) {
      return Optional.empty();
    }
    Axis rest = all.get(end).domain().loops().get(depth);
    List<Assignment> left =
        all.stream().filter(each -> each.domain().loops().contains(rest)).toList();
    Poly offset = rest.range().low().minus(whole.range().length());
    List<Assignment> result = new ArrayList<>(all);
    result.removeAll(left);
    if (left.size() != tiled.size() || !rest.range().isFixed()) {
      return Optional.empty();
    }
    Map<CExpr, CExpr> scalars = new HashMap<>();
    for (int at = 0; at < left.size(); at++) {
      Assignment model = tiled.get(at).in(tiled.get(at).domain().without(tile::equals));
      Assignment copy = left.get(at);
      if (copy.target() instanceof CExpr.Use use && !use.equals(model.target())) {
        if (!dead.test(use.variable())
            || use.type() != model.target().type()
            || !(model.target() instanceof CExpr.Use)
            || Stream.concat(result.stream(), left.subList(0, at).stream())
                .anyMatch(each -> each.mentions(use) && !scalars.containsKey(use))
            || (!scalars.containsKey(use)
                && (copy.value().contains(use) || scalars.containsValue(model.target())))) {
          return Optional.empty();
        }
        scalars.putIfAbsent(use, model.target());
      }
      if (!isCopy(copy, model, depth, offset, scalars)
          || (at > 0
              && copy.domain().common(left.get(at - 1).domain()) + 1
                  != tiled.get(at).domain().common(tiled.get(at - 1).domain()))) {
        return Optional.empty();
      }
    }
    Range longer = new Range(whole.range().low(), rest.range().high().minus(offset));
    result.replaceAll(
        each ->
            each.in(
                each.domain()
                    .map(
                        loop ->
                            loop.equals(whole)
                                ? new Axis(loop.identity(), loop.counter(), longer, false)
                                : loop)));
    // The loop over the rest may now be empty.
    List<Poly> assumptions = new ArrayList<>(draft.assumptions());
    assumptions.remove(rest.range().length().plus(-1));
    assumptions.add(rest.range().length());
    return Optional.of(new Draft(result, assumptions, draft.inner(), draft.tiles()));
  }

  /** Whether two statements differ only in the names of their counters and scalars. */
  private static boolean isCopy(
      Assignment copy, Assignment model, int depth, Poly offset, Map<CExpr, CExpr> scalars) {
    List<Axis> loops = copy.domain().loops();
    List<Axis> wanted = model.domain().loops();
    if (loops.size() != wanted.size()) {
      return false;
    }
    Map<Atom, Poly> counters = new HashMap<>();
    for (int at = depth; at < loops.size(); at++) {
      Axis loop = loops.get(at);
      counters.put(
          loop.counter(), wanted.get(at).counter().poly().plus(at == depth ? offset : Poly.ZERO));
      if (loop.descending() != wanted.get(at).descending()
          || (at > depth
              && !(loop.range().isFixed() && loop.range().equals(wanted.get(at).range())))) {
        return false;
      }
    }
    Assignment renamed = copy.substitute(counters);
    for (Map.Entry<CExpr, CExpr> each : scalars.entrySet()) {
      renamed = renamed.map(side -> side.replace(each.getKey(), each.getValue()));
    }
    UnaryOperator<CExpr> plain = side -> Indices.withSubscripts(side, each -> each);
    return renamed.domain().conditions().equals(model.domain().conditions())
        && renamed.in(model.domain()).map(plain).isLike(model.map(plain));
  }
}
