package org.dxter.internal.c.flow;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.program.Routine;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;

/** Works out the behaviour of each statement of one function, once, from those of its parts. */
public final class Execution {
  /** Holds what a function returns. */
  public static final Variable RESULT =
      Variable.made("return", CType.Integral.LONG, Variable.Kind.SCRATCH);

  private final Analysis analysis;
  private final Routine routine;
  private final Accumulations accumulations;
  private final IdentityHashMap<Stmt, Behaviour> behaviours = new IdentityHashMap<>();
  private final IdentityHashMap<Stmt, Iteration> iterations = new IdentityHashMap<>();

  Execution(Analysis analysis, Routine routine) {
    this.analysis = analysis;
    this.routine = routine;
    this.accumulations = new Accumulations(routine.procedure().body());
  }

  public Routine routine() {
    return routine;
  }

  public Shapes shapes() {
    return new Shapes(analysis.symbols(), routine);
  }

  Optional<Fold> update(Term place) {
    return accumulations.fold(place);
  }

  /** One iteration of a loop, unless the loop is past a limit of the analysis. */
  public Optional<Iteration> iteration(Stmt.Loop loop) {
    of(loop);
    return Optional.ofNullable(iterations.get(loop));
  }

  public Behaviour of(Stmt statement) {
    Behaviour known = behaviours.get(statement);
    if (known == null) {
      Run run = new Run(analysis);
      try {
        execute(statement, run);
      } catch (Declined | StackOverflowError tooLarge) {
        run = new Run(analysis);
        scramble(run, "is too large for the budget of the analysis", statement);
      }
      known = run.behaviour();
      behaviours.put(statement, known);
    }
    return known;
  }

  /** The test of a branch, and what evaluating it does. */
  Map.Entry<Condition, Behaviour> test(Term test, Span span) {
    Run run = new Run(analysis);
    return Map.entry(new Evaluation(run, this, span).condition(test), run.behaviour());
  }

  private void execute(Stmt statement, Run run) {
    Evaluation evaluation = new Evaluation(run, this, statement.span());
    if (statement instanceof Stmt.Block) {
      sequence(run, statement.children());
    } else if (statement instanceof Stmt.If e) {
      run.branch(
          evaluation.condition(e.test()),
          way -> way.append(of(e.then())),
          way -> way.append(of(e.otherwise())));
    } else if (statement instanceof Stmt.Loop loop) {
      run.append(of(loop.start()));
      iterations.put(loop, new Looping(run, this, loop).finish());
    } else if (statement instanceof Stmt.Declare e) {
      if (e.variable().kind() != Variable.Kind.STATIC) {
        run.store.clobber(Address.of(e.variable()).location());
        e.terms().forEach(evaluation::value);
        if (e.variable().type().equals(CType.Other.VOLATILE)) {
          evaluation.value(new Term.Use(e.variable()));
        }
      }
    } else if (statement instanceof Stmt.Jump e) {
      jump(e, run, evaluation);
    } else if (statement instanceof Stmt.Other e && e.kind() == Stmt.Other.Kind.SWITCH) {
      e.terms().forEach(evaluation::value);
      cases(run, e.children().get(0));
    } else if (statement instanceof Stmt.Other e && e.kind() != Stmt.Other.Kind.ENUMERATION) {
      scramble(run, "holds " + e.kind(), e);
      sequence(run, e.children());
    } else {
      statement.terms().forEach(evaluation::value);
    }
  }

  /** Control may come from anywhere, with any values. */
  private static void scramble(Run run, String reason, Stmt statement) {
    run.obstruct(reason, statement.span().line());
    run.store.clobber(Store.Havoc.ALL);
  }

  private void jump(Stmt.Jump jump, Run run, Evaluation evaluation) {
    if (jump.keyword() == Stmt.Keyword.GOTO) {
      scramble(run, "holds a goto", jump);
    } else {
      jump.terms()
          .forEach(value -> run.store.set(RESULT, evaluation.value(value, CType.Integral.LONG)));
      run.jump(jump.keyword());
    }
  }

  private void sequence(Run run, List<Stmt> statements) {
    for (int i = 0; i < statements.size(); i++) {
      if (run.mayHaveLeft()) {
        List<Stmt> rest = statements.subList(i, statements.size());
        run.proceed(way -> sequence(way, rest));
        return;
      }
      run.append(of(statements.get(i)));
    }
  }

  /** What follows each label may run or not, which covers falling through. */
  private void cases(Run run, Stmt body) {
    List<List<Stmt>> cases = new ArrayList<>(List.of(new ArrayList<>()));
    for (Stmt each : body instanceof Stmt.Block ? body.children() : List.of(body)) {
      if (each instanceof Stmt.Other label && label.kind() == Stmt.Other.Kind.CASE) {
        cases.add(new ArrayList<>());
      } else {
        cases.get(cases.size() - 1).add(each);
      }
    }
    cases.forEach(
        each -> run.branch(run.symbols.unknownCondition(), way -> sequence(way, each), way -> {}));
    run.land(Stmt.Keyword.BREAK);
    run.mayJump(Set.of());
  }
}
