package org.dxter.internal.c.idioms;

import com.google.common.collect.Iterables;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;

/**
 * A loop, by what changes from one iteration to the next.
 *
 * @param counters the variables that it steps
 * @param changed all that it assigns
 */
record Round(int depth, Set<Variable> counters, Set<Variable> changed) {
  static Round of(Stmt.Loop loop, int depth) {
    List<Term.Assign> steps = assignments(loop.step().stream().flatMap(Term::parts));
    List<Term.Assign> others =
        assignments(Stream.concat(loop.test().parts(), loop.body().allTerms()));
    Set<Variable> changed = new HashSet<>();
    Iterables.concat(steps, others)
        .forEach(each -> changed.add(((Term.Use) each.target()).variable()));
    Set<Variable> counters = new HashSet<>(changed);
    counters.removeIf(
        each -> !(each.type() instanceof CType.Integral || each.type() instanceof CType.Pointer));
    others.stream()
        .filter(each -> !isIncrement(each) || readsChanging(each, changed))
        .forEach(each -> counters.remove(((Term.Use) each.target()).variable()));
    steps.stream()
        .filter(each -> !readsChanging(each, changed))
        .forEach(each -> counters.add(((Term.Use) each.target()).variable()));
    return new Round(depth, counters, changed);
  }

  private static List<Term.Assign> assignments(Stream<Term> terms) {
    return terms
        .flatMap(
            term ->
                term instanceof Term.Assign each && each.target() instanceof Term.Use
                    ? Stream.of(each)
                    : Stream.empty())
        .toList();
  }

  private static boolean isIncrement(Term.Assign assign) {
    return assign.value() instanceof Term.Binary sum
        && sum.isAdditive()
        && (sum.left().equals(assign.target())
            || (sum.operator() == Operator.ADD && sum.right().equals(assign.target())));
  }

  /** As {@code p = p->next} and {@code total += count[i]} do. */
  private static boolean readsChanging(Term.Assign assign, Set<Variable> changed) {
    return assign
        .value()
        .parts()
        .anyMatch(
            part -> part instanceof Term.Index && part.variables().anyMatch(changed::contains));
  }
}
