package org.dxter.internal.c.flow;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Works out the behaviour of each statement of one function, once, from those of its parts. */
public final class Execution {
  /** Holds what a function returns. */
  public static final Variable RESULT =
      Variable.made("return", CType.Integral.LONG, Variable.Kind.SCRATCH);

  private final Analysis analysis;
  private final CRoutine routine;
  private final Accumulations accumulations;
  private final IdentityHashMap<Stmt, Behaviour> behaviours = new IdentityHashMap<>();
  private final IdentityHashMap<Stmt, Iteration> iterations = new IdentityHashMap<>();

  Execution(Analysis analysis, CRoutine routine) {
    this.analysis = analysis;
    this.routine = routine;
    this.accumulations = new Accumulations(routine.procedure().body());
  }

  public CRoutine routine() {
    return routine;
  }

  public Shapes shapes() {
    return new Shapes(analysis.symbols(), routine);
  }

  Optional<Accumulation> update(CExpr place) {
    return accumulations.accumulation(place);
  }

  /** One iteration of a loop, unless the loop is past a limit of the analysis. */
  public Optional<Iteration> iteration(Stmt.Loop loop) {
    of(loop);
    return Optional.ofNullable(iterations.get(loop));
  }

  public Behaviour of(Stmt statement) {
    Behaviour known = behaviours.get(statement);
    if (known == null) {
      ExecutionState state = new ExecutionState(analysis);
      try {
        execute(statement, state);
      } catch (Declined | StackOverflowError tooLarge) {
        state = new ExecutionState(analysis);
        scramble(state, "is too large for the budget of the analysis", statement);
      }
      known = state.behaviour();
      behaviours.put(statement, known);
    }
    return known;
  }

  /** The test of a branch, and what evaluating it does. */
  Map.Entry<Condition, Behaviour> test(CExpr test, Span span) {
    ExecutionState state = new ExecutionState(analysis);
    return Map.entry(new Evaluation(state, this, span).condition(test), state.behaviour());
  }

  private void execute(Stmt statement, ExecutionState state) {
    Evaluation evaluation = new Evaluation(state, this, statement.span());
    if (statement instanceof Stmt.Block) {
      sequence(state, statement.children());
    } else if (statement instanceof Stmt.If e) {
      state.branch(
          evaluation.condition(e.test()),
          way -> way.append(of(e.then())),
          way -> way.append(of(e.otherwise())));
    } else if (statement instanceof Stmt.Loop loop) {
      state.append(of(loop.start()));
      iterations.put(loop, new LoopExecution(state, this, loop).finish());
    } else if (statement instanceof Stmt.Declare e) {
      if (e.variable().kind() != Variable.Kind.STATIC) {
        state.store.clobber(Address.of(e.variable()).location());
        e.expressions().forEach(evaluation::value);
        if (e.variable().type().equals(CType.Other.VOLATILE)) {
          evaluation.value(new CExpr.Use(e.variable()));
        }
      }
    } else if (statement instanceof Stmt.Jump e) {
      jump(e, state, evaluation);
    } else if (statement instanceof Stmt.Other e && e.kind() == Stmt.Other.Kind.SWITCH) {
      e.expressions().forEach(evaluation::value);
      cases(state, e.children().get(0));
    } else if (statement instanceof Stmt.Other e && e.kind() != Stmt.Other.Kind.ENUMERATION) {
      scramble(state, "holds " + e.kind(), e);
      sequence(state, e.children());
    } else {
      statement.expressions().forEach(evaluation::value);
    }
  }

  /** Control may come from anywhere, with any values. */
  private static void scramble(ExecutionState state, String reason, Stmt statement) {
    state.obstruct(reason, statement.span().line());
    state.store.clobber(Store.Havoc.ALL);
  }

  private void jump(Stmt.Jump jump, ExecutionState state, Evaluation evaluation) {
    if (jump.keyword() == Stmt.Keyword.GOTO) {
      scramble(state, "holds a goto", jump);
    } else {
      jump.expressions()
          .forEach(value -> state.store.set(RESULT, evaluation.value(value, CType.Integral.LONG)));
      state.jump(jump.keyword());
    }
  }

  private void sequence(ExecutionState state, List<Stmt> statements) {
    for (int i = 0; i < statements.size(); i++) {
      if (state.mayHaveLeft()) {
        List<Stmt> rest = statements.subList(i, statements.size());
        state.proceed(way -> sequence(way, rest));
        return;
      }
      state.append(of(statements.get(i)));
    }
  }

  /** What follows each label may run or not, which covers falling through. */
  private void cases(ExecutionState state, Stmt body) {
    List<List<Stmt>> cases = new ArrayList<>(List.of(new ArrayList<>()));
    for (Stmt each : body instanceof Stmt.Block ? body.children() : List.of(body)) {
      if (each instanceof Stmt.Other label && label.kind() == Stmt.Other.Kind.CASE) {
        cases.add(new ArrayList<>());
      } else {
        cases.get(cases.size() - 1).add(each);
      }
    }
    cases.forEach(
        each ->
            state.branch(state.symbols.unknownCondition(), way -> sequence(way, each), way -> {}));
    state.land(Stmt.Keyword.BREAK);
    state.mayJump(Set.of());
  }
}
