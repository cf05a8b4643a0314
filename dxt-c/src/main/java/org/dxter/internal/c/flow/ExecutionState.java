package org.dxter.internal.c.flow;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Stmt;

/** A symbolic execution in progress. */
final class ExecutionState {
  private static final int MAX_CONDITION = 40;

  final Analysis analysis;
  final Symbols symbols;
  Store store;
  private final List<Trace> steps = new ArrayList<>();
  private final Set<Stmt.Keyword> jumps = new LinkedHashSet<>();
  private Count count = Count.ZERO;
  private int operations;
  private Condition goesOn = Condition.always();

  ExecutionState(Analysis analysis, Premises premises) {
    this(analysis, new Store(analysis, premises));
  }

  private ExecutionState(Analysis analysis, Store store) {
    this.analysis = analysis;
    this.symbols = analysis.symbols();
    this.store = store;
  }

  Behaviour behaviour() {
    return new Behaviour(
        Trace.of(steps), store, count.plus(Count.of(operations)), Set.copyOf(jumps), goesOn);
  }

  void add(Trace step) {
    steps.add(step);
  }

  void spend(int more) {
    operations += more;
  }

  void spend(Count more) {
    count = count.plus(more);
  }

  void obstruct(String cause, int line) {
    obstruct(new Trace.Obstacle(List.of(), cause, line));
  }

  void obstructByCall(String function, String cause, int line) {
    obstruct(new Trace.Obstacle(List.of(function), cause, line));
  }

  private void obstruct(Trace.Obstacle obstacle) {
    add(obstacle);
    store.clobber(Store.Havoc.SHARED);
  }

  void jump(Stmt.Keyword keyword) {
    jumps.add(keyword);
    goesOn = Condition.always().not();
  }

  /** Control may also leave in these ways, at times that are not known. */
  void mayJump(Set<Stmt.Keyword> keywords) {
    jumps.addAll(keywords);
    goesOn = jumps.isEmpty() ? Condition.always() : symbols.unknownCondition();
  }

  /** These jumps lead here. */
  void land(Stmt.Keyword keyword) {
    if (jumps.remove(keyword)) {
      mayJump(Set.of());
    }
  }

  /** Runs a statement, whether or not control has left. */
  void append(Behaviour next) {
    if (store.isUntouched()) {
      // Nothing needs restating, which in a chain of else-ifs would take quadratic time.
      add(next.trace());
      spend(next.count());
      jumps.addAll(next.jumps());
      goesOn = next.goesOn();
      store = next.exit().copy();
      return;
    }
    Rewriting rewriting = Rewriting.until(symbols, store);
    add(rewriting.trace(next.trace()));
    spend(rewriting.count(next.count()));
    jumps.addAll(next.jumps());
    goesOn = rewriting.condition(next.goesOn());
    store.apply(next.exit(), rewriting);
  }

  boolean mayHaveLeft() {
    return !goesOn.is(true);
  }

  /** Runs more, unless control has left. */
  void proceed(Consumer<ExecutionState> rest) {
    branch(goesOn, rest, left -> left.goesOn = Condition.always().not());
  }

  void branch(Condition test, Consumer<ExecutionState> then, Consumer<ExecutionState> otherwise) {
    Behaviour first = fork(then);
    Behaviour second = fork(otherwise);
    add(
        new Trace.Branch(test, first.trace(), second.trace())
            .around(List.of(first.trace(), second.trace())));
    spend(first.count().or(second.count()));
    store = Store.either(test, first.exit(), second.exit());
    jumps.addAll(Sets.union(first.jumps(), second.jumps()));
    goesOn = Condition.either(test, first.goesOn(), second.goesOn());
    if (goesOn.values().count() > MAX_CONDITION) {
      mayJump(Set.of());
    }
  }

  /** Runs more if that works out, and says whether it did. */
  boolean attempt(Predicate<ExecutionState> way) {
    ExecutionState trial = new ExecutionState(analysis, store.copy());
    boolean works = way.test(trial);
    if (works) {
      Behaviour done = trial.behaviour();
      add(done.trace());
      spend(done.count());
      store = done.exit();
    }
    return works;
  }

  private Behaviour fork(Consumer<ExecutionState> way) {
    ExecutionState state = new ExecutionState(analysis, store.copy());
    way.accept(state);
    return state.behaviour();
  }
}
