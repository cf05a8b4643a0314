package org.dxter.internal.c.nest;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Contents;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Makes and restates the heads of loops. */
final class Counters {
  private Counters() {}

  /** A loop from zero, around what a function makes of its counter. */
  static Stmt loop(Variable counter, CExpr count, Span span, Function<CExpr, Stmt> body) {
    CExpr use = new CExpr.Use(counter);
    return new Stmt.Loop(
        span,
        Stmt.Keyword.FOR,
        new Stmt.Declare(span, counter, Optional.of(CExpr.Constant.ZERO)),
        new CExpr.Binary(Operator.LESS, use, count),
        Optional.of(new CExpr.Assign(use, successor(use), false)),
        body.apply(use),
        false);
  }

  private static CExpr successor(CExpr counter) {
    return new CExpr.Binary(Operator.ADD, counter, CExpr.Constant.of(1));
  }

  /** A loop over {@code e < m * n} that takes {@code e / n} and {@code e % n}, as two loops. */
  static Optional<Stmt> uncollapsed(
      Stmt.Loop loop, UnaryOperator<Stmt> desugared, BiFunction<String, CType, Variable> fresh) {
    if (!(loop.test() instanceof CExpr.Binary test
        && test.operator() == Operator.LESS
        && test.left() instanceof CExpr.Use whole
        && test.right() instanceof CExpr.Binary count
        && count.operator() == Operator.MULTIPLY
        && count.isPure()
        && loop.start()
            .sole()
            .expressions()
            .equals(List.of(new CExpr.Assign(whole, CExpr.Constant.ZERO, false)))
        && loop.step().filter(each -> each.children().contains(successor(whole))).isPresent()
        && loop.step().get() instanceof CExpr.Assign step
        && step.target().equals(whole)
        && test.variables().noneMatch(loop.body().assigned()::contains)
        && loop.body().parts().noneMatch(Stmt.Jump.class::isInstance))) {
      return Optional.empty();
    }
    Span span = loop.span();
    for (int side = 0; side < 2; side++) {
      CExpr width = count.children().get(side);
      CExpr quotient = new CExpr.Binary(Operator.DIVIDE, whole, width);
      CExpr remainder = new CExpr.Binary(Operator.REMAINDER, whole, width);
      if (loop.body().allExpressions().anyMatch(quotient::equals)) {
        BiFunction<CExpr, CExpr, Stmt> body =
            (row, column) ->
                Desugaring.block(
                    span,
                    changed(
                        desugared.apply(loop.body()),
                        each -> each.replace(quotient, row).replace(remainder, column)),
                    new Stmt.Evaluate(span, step));
        Variable rows = fresh.apply(whole + "_row", quotient.type());
        Variable columns = fresh.apply(whole + "_column", quotient.type());
        return Optional.of(
            Desugaring.block(
                span,
                loop.start(),
                loop(
                    rows,
                    count.children().get(1 - side),
                    span,
                    row -> loop(columns, width, span, column -> body.apply(row, column)))));
      }
    }
    return Optional.empty();
  }

  /**
   * With one spelling for each size, or an inner loop would not be seen to fill the step of an
   * outer one. A macro is read as its number within another macro, and so is a {@code const int} as
   * a step.
   */
  static Stmt withNumbers(Stmt nest, Helpers helpers) {
    Set<CExpr> steps =
        nest.allExpressions()
            .flatMap(
                each ->
                    each instanceof CExpr.Assign e
                            && e.value() instanceof CExpr.Binary sum
                            && sum.left().equals(e.target())
                            && sum.right() instanceof CExpr.Constant number
                            && number.value() > 1
                        ? Stream.of(sum.right())
                        : Stream.empty())
            .collect(toSet());
    Set<Variable> assigned = nest.assigned();
    Map<String, CExpr> macros = new HashMap<>();
    nest.allExpressions()
        .forEach(
            each -> {
              if (each instanceof CExpr.Constant number) {
                number.macros().forEach(macro -> macros.put(macro, number));
              }
            });
    Stmt result = macros.isEmpty() ? nest : changed(nest, each -> numbered(each, macros));
    for (Variable variable :
        steps.isEmpty() ? Set.<Variable>of() : Contents.of(nest).uses().elementSet()) {
      CExpr use = new CExpr.Use(variable);
      Optional<CExpr> number =
          variable.type().equals(CType.Integral.INT) && !assigned.contains(variable)
              ? helpers.initial(variable).filter(steps::contains)
              : Optional.empty();
      if (number.isPresent()) {
        result =
            Desugaring.block(
                nest.span(),
                Desugaring.assertion(
                    new CExpr.Binary(Operator.EQUAL, use, number.get()), nest.span()),
                changed(result, each -> each.replace(use, number.get())));
      }
    }
    return result;
  }

  private static CExpr numbered(CExpr expr, Map<String, CExpr> macros) {
    return expr instanceof CExpr.Named named
        ? macros.getOrDefault(named.text(), expr)
        : expr.map(child -> numbered(child, macros));
  }

  /** A desugared statement with each of its expressions changed. */
  private static Stmt changed(Stmt statement, UnaryOperator<CExpr> change) {
    Span span = statement.span();
    List<Stmt> within = statement.children().stream().map(each -> changed(each, change)).toList();
    if (statement instanceof Stmt.Loop loop) {
      return new Stmt.Loop(
          span,
          loop.keyword(),
          within.get(0),
          change.apply(loop.test()),
          loop.step().map(change),
          within.get(1),
          loop.bare());
    } else if (statement instanceof Stmt.If branch) {
      return new Stmt.If(span, change.apply(branch.test()), within.get(0), within.get(1));
    } else if (statement instanceof Stmt.Declare declare) {
      return new Stmt.Declare(span, declare.variable(), declare.value().map(change));
    } else if (statement instanceof Stmt.Evaluate evaluation) {
      return new Stmt.Evaluate(span, change.apply(evaluation.expr()));
    }
    return statement instanceof Stmt.Block ? new Stmt.Block(span, within) : statement;
  }

  /** A loop whose body starts with {@code if (i >= n) break;}, with that in its test. */
  static Stmt.Loop withoutBreak(Stmt.Loop loop) {
    List<Stmt> body = loop.body() instanceof Stmt.Block ? loop.body().children() : List.of();
    if (!(loop.keyword() != Stmt.Keyword.DO
        && !body.isEmpty()
        && body.get(0) instanceof Stmt.If branch
        && branch.then().sole() instanceof Stmt.Jump jump
        && jump.keyword() == Stmt.Keyword.BREAK
        && branch.otherwise() instanceof Stmt.Block other
        && other.children().isEmpty()
        && branch.test() instanceof CExpr.Binary ends
        && ends.operator().isOrdering()
        && ends.children().stream().allMatch(Indices::isInteger)
        && loop.test().isPure()
        && ends.isPure())) {
      return loop;
    }
    Operator goes = ends.operator().isStrict() ? Operator.AT_MOST : Operator.LESS;
    CExpr test =
        new CExpr.Binary(
            ends.operator().isGreater() ? goes : goes.mirrored(), ends.left(), ends.right());
    return new Stmt.Loop(
        loop.span(),
        loop.keyword(),
        loop.start(),
        loop.test().is(1) ? test : new CExpr.Binary(Operator.AND, loop.test(), test),
        loop.step(),
        new Stmt.Block(loop.span(), body.subList(1, body.size())),
        false);
  }

  /** A conversion to an integer or a comparison with one, in which no int becomes a double. */
  static CExpr withoutFmin(CExpr expr) {
    boolean integral =
        expr instanceof CExpr.Cast
            ? expr.type().equals(CType.Integral.INT)
            : expr instanceof CExpr.Binary e
                && e.isComparison()
                && e.left().type().equals(CType.Integral.INT);
    return integral ? expr.map(Counters::lesser) : expr;
  }

  /** {@code fmin} of two ints as a choice between them. Any other expression stays. */
  static CExpr lesser(CExpr expr) {
    List<CExpr> of = expr.children();
    return expr instanceof CExpr.Call call
            && call.isOf(MathFunction.FMIN)
            && call.type() == CType.Real.DOUBLE
            && of.stream().allMatch(each -> each.type().equals(CType.Integral.INT))
        ? new CExpr.Choice(
            new CExpr.Binary(Operator.LESS, of.get(0), of.get(1)), of.get(0), of.get(1))
        : expr;
  }
}
