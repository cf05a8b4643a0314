package org.dxter.internal.c.idioms;

import com.google.common.collect.Iterables;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/**
 * A loop, by what changes from one iteration to the next.
 *
 * @param counters the variables that it steps
 * @param changed all that it assigns
 */
record EnclosingLoop(int depth, Set<Variable> counters, Set<Variable> changed) {
  static EnclosingLoop of(Stmt.Loop loop, int depth) {
    List<CExpr.Assign> steps = assignments(loop.step().stream().flatMap(CExpr::parts));
    List<CExpr.Assign> others =
        assignments(Stream.concat(loop.test().parts(), loop.body().allExpressions()));
    Set<Variable> changed = new HashSet<>();
    Iterables.concat(steps, others)
        .forEach(each -> changed.add(((CExpr.Use) each.target()).variable()));
    Set<Variable> counters = new HashSet<>(changed);
    counters.removeIf(
        each -> !(each.type() instanceof CType.Integral || each.type() instanceof CType.Pointer));
    others.stream()
        .filter(each -> !isIncrement(each) || readsChanging(each, changed))
        .forEach(each -> counters.remove(((CExpr.Use) each.target()).variable()));
    steps.stream()
        .filter(each -> !readsChanging(each, changed))
        .forEach(each -> counters.add(((CExpr.Use) each.target()).variable()));
    return new EnclosingLoop(depth, counters, changed);
  }

  private static List<CExpr.Assign> assignments(Stream<CExpr> terms) {
    return terms
        .flatMap(
            expr ->
                expr instanceof CExpr.Assign each && each.target() instanceof CExpr.Use
                    ? Stream.of(each)
                    : Stream.empty())
        .toList();
  }

  private static boolean isIncrement(CExpr.Assign assign) {
    return assign.value() instanceof CExpr.Binary sum
        && sum.isAdditive()
        && (sum.left().equals(assign.target())
            || (sum.operator() == Operator.ADD && sum.right().equals(assign.target())));
  }

  /** As {@code p = p->next} and {@code total += count[i]} do. */
  private static boolean readsChanging(CExpr.Assign assign, Set<Variable> changed) {
    return assign
        .value()
        .parts()
        .anyMatch(
            part -> part instanceof CExpr.Index && part.variables().anyMatch(changed::contains));
  }
}
