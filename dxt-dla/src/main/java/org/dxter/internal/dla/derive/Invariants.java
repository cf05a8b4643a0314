package org.dxter.internal.dla.derive;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Lists the loop invariants of a PME. An invariant says what each quadrant holds, with some of its
 * tasks done, and no task before those that it needs.
 */
final class Invariants {
  private static final int MOST = 4096;
  private static final int MOST_TASKS = 8;

  private Invariants() {}

  static List<Map<Block, Polynomial>> candidates(Pme pme) {
    List<Map<Block, Polynomial>> states = List.of(Map.of());
    for (Pme.Group group : pme.groups()) {
      List<Map<Block, Polynomial>> more = new ArrayList<>();
      for (Map<Block, Polynomial> state : states) {
        for (List<Polynomial> values : options(pme, group, state)) {
          Map<Block, Polynomial> longer = new LinkedHashMap<>(state);
          group
              .blocks()
              .forEach(block -> longer.put(block, values.get(longer.size() - state.size())));
          more.add(longer);
          requireFew(more.size() <= MOST);
        }
      }
      states = more;
    }
    return states;
  }

  private static void requireFew(boolean few) {
    if (!few) {
      throw new Diagnostic(
          "it has more than the limit of %s tasks in a quadrant, or of %s candidate invariants"
              .formatted(MOST_TASKS, MOST));
    }
  }

  /** What the blocks of a group may hold, given the state of the groups before it. */
  private static List<List<Polynomial>> options(
      Pme pme, Pme.Group group, Map<Block, Polynomial> state) {
    Set<Block> solved = Sets.filter(state.keySet(), x -> pme.done(x).equals(state.get(x)));
    List<List<Polynomial>> stages =
        group.blocks().stream().map(block -> stages(pme, block, solved)).toList();
    requireFew(stages.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b) <= MOST);
    List<List<Polynomial>> options = new ArrayList<>(Lists.cartesianProduct(stages));
    if (!pme.equation().isFormula()
        && group.blocks().stream().allMatch(x -> solved.containsAll(Pme.needs(pme.goal(x))))) {
      options.add(group.blocks().stream().map(pme::done).toList());
    }
    return options;
  }

  /** All that a block can hold before it is solved. */
  private static List<Polynomial> stages(Pme pme, Block block, Set<Block> solved) {
    Equation equation = pme.equation();
    Polynomial old = equation.old(block);
    Polynomial goal = pme.goal(block);
    Plan plan = Plan.of(equation.storage(block), old, goal);
    Set<Polynomial> stages = new LinkedHashSet<>(List.of(old));
    Polynomial base = plan.carry(old);
    List<Polynomial> tasks = new ArrayList<>();
    Optional<Polynomial> own = Calls.instance(equation, block).filter(goal::contains);
    if (own.isPresent()) {
      // An operation that only adds to the block is a task like the other sums.
      Polynomial carried = own.get().where(term -> term.readsOld(block));
      if (carried.factors().allMatch(equation.storage(block)::equals) && carried.equals(base)) {
        tasks.add(own.get().minus(base));
      } else {
        base = own.get();
        stages.add(base);
      }
      tasks.addAll(Plan.paired(equation.storage(block), goal.minus(own.get())));
    } else {
      if (plan.left().isPresent() && plan.right().isPresent()) {
        stages.add(plan.withoutLeft().carry(old));
        stages.add(plan.withoutRight().carry(old));
      }
      if (plan.left().isPresent() || plan.right().isPresent()) {
        stages.add(base);
      }
      tasks.addAll(plan.tasks());
    }
    tasks.removeIf(task -> task.isZero() || !solved.containsAll(Pme.needs(task)));
    requireFew(tasks.size() <= MOST_TASKS);
    for (Set<Polynomial> done : Sets.powerSet(new LinkedHashSet<>(tasks))) {
      stages.add(done.isEmpty() ? old : base.plus(Polynomial.sum(done.stream())));
    }
    if (equation.isFormula()) {
      stages.add(goal);
    }
    return List.copyOf(stages);
  }

  /**
   * The updates before the loop, if an invariant is feasible: it holds at the start with no more
   * than a scaling, and at the end it is the whole operation.
   */
  static Optional<List<Update>> prelude(
      Map<Block, Polynomial> invariant, Course course, Pme whole) {
    Equation equation = whole.equation();
    if (!course.end().refine(invariant, equation).equals(whole.done())) {
      return Optional.empty();
    }
    List<Update> scalings = new ArrayList<>();
    for (Map.Entry<Block, Polynomial> start :
        course.start().refine(invariant, equation).entrySet()) {
      Factor storage = equation.storage(start.getKey());
      if (!Plan.of(storage, Polynomial.of(storage), start.getValue()).onlyScales()) {
        return Optional.empty();
      } else if (!start.getValue().equals(Polynomial.of(storage))) {
        scalings.add(new Update.Assign(storage, start.getValue()));
      }
    }
    return Optional.of(scalings);
  }
}
