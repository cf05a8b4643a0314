package org.dxter.internal.c.idioms;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;

/** Collects the statements in a function's loops, following values through scalars and pointers. */
final class Lines {
  /** A value larger than this is remembered by the accesses in it alone, so time stays linear. */
  private static final int MAX_PARTS = 200;

  private static final int MAX_ACCESSES = 16;

  private final List<Line> found = new ArrayList<>();
  private final List<Round> loops = new ArrayList<>();
  private final Map<Variable, Term> values = new HashMap<>();

  private Lines() {}

  static List<Line> of(Procedure procedure) {
    Lines lines = new Lines();
    lines.visit(procedure.body());
    return lines.found;
  }

  private void visit(Stmt statement) {
    if (statement instanceof Stmt.Loop loop) {
      visit(loop.start());
      Round round = Round.of(loop, loops.size());
      round.changed().forEach(values::remove);
      loops.add(round);
      if (loop.keyword() != Stmt.Keyword.FOR) {
        evaluate(loop.test(), loop, loop.span().start());
      }
      visit(loop.body());
      loops.remove(loops.size() - 1);
      round.changed().forEach(values::remove);
    } else if (statement instanceof Stmt.If branch && !loops.isEmpty()) {
      extremum(branch)
          .ifPresentOrElse(
              assign -> evaluate(assign, sole(branch.then()), sole(branch.then()).span().end()),
              () -> branch(branch));
    } else {
      int mark = statement.children().isEmpty() ? statement.span().end() : statement.span().start();
      statement.terms().stream()
          .filter(term -> !loops.isEmpty())
          .forEach(term -> evaluate(term, statement, mark));
      statement.children().forEach(this::visit);
    }
  }

  /** Afterwards a variable has the value from either branch. */
  private void branch(Stmt.If branch) {
    evaluate(branch.test(), branch, branch.span().start());
    Set<Variable> set = branch.assigned();
    Supplier<Map<Variable, Term>> now =
        () -> Maps.toMap(set, each -> values.getOrDefault(each, new Term.Use(each)));
    Map<Variable, Term> before = now.get();
    visit(branch.then());
    Map<Variable, Term> then = now.get();
    before.forEach(this::define);
    visit(branch.otherwise());
    now.get()
        .forEach(
            (variable, value) ->
                define(
                    variable,
                    value.equals(then.get(variable))
                        ? value
                        : some(List.of(requireNonNull(then.get(variable)), value))));
  }

  private static Term some(List<Term> parts) {
    return new Term.Unknown("one of " + parts.hashCode(), parts, CType.Other.UNKNOWN);
  }

  /** The first statement of a branch. */
  private static Stmt sole(Stmt statement) {
    return statement instanceof Stmt.Block && !statement.children().isEmpty()
        ? sole(statement.children().get(0))
        : statement;
  }

  /** {@code if (x > m) m = x;} as {@code m = x > m ? x : m}. */
  private static Optional<Term> extremum(Stmt.If branch) {
    if (branch
            .parts()
            .allMatch(
                part -> part == branch || part instanceof Stmt.Block || part == sole(branch.then()))
        && sole(branch.then()) instanceof Stmt.Evaluate only
        && only.term() instanceof Term.Assign assign
        && plain(new Term.Choice(branch.test(), assign.value(), assign.target()))
            instanceof Term.Call call) {
      return Optional.of(new Term.Assign(assign.target(), call, false));
    }
    return Optional.empty();
  }

  /** Every way to write a maximum or a minimum, as a call of max or min. */
  private static Term plain(Term term) {
    if (term instanceof Term.Choice choice
        && choice.test() instanceof Term.Binary test
        && test.operator().isOrdering()) {
      List<Term> both = List.of(choice.then(), choice.otherwise());
      if (both.equals(test.children()) || Lists.reverse(both).equals(test.children())) {
        boolean greater = test.operator().isGreater() == both.equals(test.children());
        return new Term.Call(greater ? "max" : "min", both, term.type(), true);
      }
    }
    return term instanceof Term.Call call && call.function().matches("f(max|min)[fl]?")
        ? new Term.Call(call.function().substring(1, 4), call.children(), call.type(), true)
        : term;
  }

  private void evaluate(Term term, Stmt statement, int mark) {
    if (term instanceof Term.Binary e && e.operator() == Operator.COMMA) {
      e.children().forEach(each -> evaluate(each, statement, mark));
    } else if (term instanceof Term.Assign assign) {
      Term target =
          assign.target() instanceof Term.Use
              ? assign.target()
              : value(assign.target(), statement, mark);
      Term value = value(assign.value(), statement, mark);
      found.add(
          new Line(statement.span().line(), mark, Optional.of(target), value, List.copyOf(loops)));
      if (target instanceof Term.Use use) {
        define(use.variable(), value);
      }
    } else {
      found.add(
          new Line(
              statement.span().line(),
              mark,
              Optional.empty(),
              value(term, statement, mark),
              List.copyOf(loops)));
    }
  }

  private void define(Variable variable, Term value) {
    if (loops.stream()
        .noneMatch(
            loop -> loop.counters().contains(variable) && value.contains(new Term.Use(variable)))) {
      values.put(
          variable,
          isSmall(value)
              ? value
              : some(
                  accesses(value).filter(Lines::isSmall).distinct().limit(MAX_ACCESSES).toList()));
    }
  }

  private static boolean isSmall(Term term) {
    return term.parts().limit(MAX_PARTS).count() < MAX_PARTS;
  }

  private static Stream<Term> accesses(Term term) {
    return term instanceof Term.Index
        ? Stream.of(term)
        : term.children().stream().flatMap(Lines::accesses);
  }

  private Term value(Term term, Stmt statement, int mark) {
    if (term instanceof Term.Assign assign) {
      evaluate(assign, statement, mark);
      return value(assign.target(), statement, mark);
    } else if (term instanceof Term.Use use) {
      return values.getOrDefault(use.variable(), term);
    } else if (term instanceof Term.Cast
        || (term instanceof Term.Unknown cast && cast.what().equals(Term.Unknown.CAST))) {
      return value(term.children().get(0), statement, mark);
    }
    return plain(term.map(child -> value(child, statement, mark)));
  }
}
