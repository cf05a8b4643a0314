package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/**
 * Restates a nest in a small part of C. Each assignment becomes a statement, each call the body of
 * its function, and each loop a start, a test without effects and a body.
 */
final class Desugaring {
  private static final int MAX_CALLS = 200;
  private static final CExpr STOP =
      new CExpr.Call("__builtin_trap", List.of(), CType.Other.UNKNOWN, false);

  /** What happens before and after the value of an expression is used. */
  private static final class Effects {
    final List<Stmt> before = new ArrayList<>();
    final List<Stmt> after = new ArrayList<>();

    /** {@code *p++ += x} has one {@code p++} in two places. */
    final IdentityHashMap<CExpr, CExpr> done = new IdentityHashMap<>();

    final Span span;

    Effects(Span span) {
      this.span = span;
    }
  }

  private final Helpers helpers;

  /** The calls that are being replaced, innermost first. Their lines stand for their bodies'. */
  private final Deque<Span> calls = new ArrayDeque<>();

  private int replaced;
  private int made;

  private Desugaring(Helpers helpers) {
    this.helpers = helpers;
  }

  static Stmt of(Stmt nest, Helpers helpers) {
    return Counters.withNumbers(new Desugaring(helpers).statement(nest), helpers);
  }

  /** Whether a statement is the branch in which the program ends, as after a failed assertion. */
  static boolean isStop(Stmt statement) {
    return statement.expressions().equals(List.of(STOP));
  }

  /** Why a statement could not be restated, if it stands for one that could not. */
  static Optional<String> objection(Stmt.Other other) {
    return other.expressions().stream()
        .filter(each -> each instanceof CExpr.Constant && each.type().equals(CType.Other.VOID))
        .map(CExpr::toString)
        .findAny();
  }

  /** A statement that the model takes to hold, and that the guard tests. */
  static Stmt assertion(CExpr test, Span span) {
    return new Stmt.If(span, test, block(span), new Stmt.Evaluate(span, STOP));
  }

  static Stmt block(Span span, Stmt... statements) {
    return new Stmt.Block(span, List.of(statements));
  }

  static Stmt assignment(Span span, CExpr target, CExpr value) {
    return new Stmt.Evaluate(span, new CExpr.Assign(target, value, false));
  }

  private Variable fresh(String name, CType type) {
    return new Variable(-2 - made++, name, type, Variable.Kind.LOCAL);
  }

  private Stmt statement(Stmt statement) {
    Span span = calls.isEmpty() ? statement.span() : calls.peek();
    if (statement instanceof Stmt.Loop loop) {
      return Counters.uncollapsed(loop, this::statement, this::fresh)
          .map(this::statement)
          .orElseGet(() -> loop(Counters.withoutBreak(loop), span));
    } else if (statement instanceof Stmt.If branch) {
      Effects effects = new Effects(span);
      CExpr test = pure(branch.test(), effects, true);
      if (!effects.after.isEmpty()) {
        throw new Declined(
            "it assigns within a test on line " + span.line() + "; do that before it");
      }
      return around(effects, new Stmt.If(span, test, arm(branch.then()), arm(branch.otherwise())));
    } else if (statement instanceof Stmt.Evaluate evaluation) {
      try {
        return evaluation(evaluation.expr(), span);
      } catch (Declined declined) {
        // It matters only to the versions of the nest that reach it.
        return new Stmt.Other(
            span,
            Stmt.Other.Kind.UNKNOWN,
            List.of(CExpr.Constant.verbatim(declined.reason(), CType.Other.VOID)),
            List.of());
      }
    } else if (statement instanceof Stmt.Declare declare) {
      CExpr use = new CExpr.Use(declare.variable());
      Stmt bare = new Stmt.Declare(span, declare.variable(), Optional.empty());
      return declare
          .value()
          .map(
              value ->
                  use.type() instanceof CType.Array
                      ? Fills.initialized(use, value, span, this::fresh)
                      : assignment(span, use, value))
          .map(each -> block(span, bare, statement(each)))
          .orElse(bare);
    }
    return statement instanceof Stmt.Block
        ? new Stmt.Block(span, statement.children().stream().map(this::statement).toList())
        : statement;
  }

  private Stmt arm(Stmt arm) {
    Stmt last =
        arm instanceof Stmt.Block ? Streams.findLast(arm.children().stream()).orElse(arm) : arm;
    boolean stops =
        last instanceof Stmt.Evaluate e
            && e.expr() instanceof CExpr.Call call
            && helpers.isLibrary(call, "abort", "exit", "__assert_fail", "trap", "unreachable");
    return stops ? new Stmt.Evaluate(arm.span(), STOP) : statement(arm);
  }

  private static Stmt around(Effects effects, Stmt statement) {
    return effects.before.isEmpty() && effects.after.isEmpty()
        ? statement
        : new Stmt.Block(
            effects.span,
            ImmutableList.copyOf(
                Iterables.concat(effects.before, List.of(statement), effects.after)));
  }

  private Stmt loop(Stmt.Loop loop, Span span) {
    Stmt body = statement(Jumps.without(Stmt.Keyword.CONTINUE, loop.body(), jump -> block(span)));
    boolean tested = loop.keyword() != Stmt.Keyword.DO;
    if (!tested && loop.test().is(0)) {
      return body;
    }
    Effects effects = new Effects(span);
    CExpr test = pure(loop.test(), effects, true);
    Stmt before = new Stmt.Block(span, effects.before);
    Stmt after = new Stmt.Block(span, effects.after);
    if (!tested && !effects.after.isEmpty()) {
      throw Course.uncounted(span.line());
    }
    Stmt step = loop.step().map(each -> evaluation(each, span)).orElse(block(span));
    Stmt start = block(span, statement(loop.start()), tested ? before : block(span));
    return block(
        span,
        new Stmt.Loop(
            span,
            loop.keyword(),
            start,
            test,
            Optional.empty(),
            block(span, after, body, step, before),
            false),
        after);
  }

  private Stmt evaluation(CExpr expr, Span span) {
    Effects effects = new Effects(span);
    if (expr instanceof CExpr.Binary e && e.operator() == Operator.COMMA) {
      return block(span, evaluation(e.left(), span), evaluation(e.right(), span));
    } else if (expr instanceof CExpr.Choice choice && !expr.isPure()) {
      return statement(
          new Stmt.If(
              span,
              choice.test(),
              new Stmt.Evaluate(span, choice.then()),
              new Stmt.Evaluate(span, choice.otherwise())));
    } else if (expr instanceof CExpr.Named) {
      return block(span);
    } else if (expr instanceof CExpr.Unknown unknown && unknown.plain()) {
      return new Stmt.Block(
          span, unknown.children().stream().map(each -> evaluation(each, span)).toList());
    } else if (expr instanceof CExpr.Call call && helpers.isLibrary(call, "memset", "memcpy")) {
      CExpr.Call plain = (CExpr.Call) call.map(each -> pure(each, effects, true));
      return around(effects, statement(Fills.called(plain, span, this::fresh)));
    } else if (expr instanceof CExpr.Assign assign) {
      CExpr value = pure(assign.value(), effects, true);
      value = assign.type() instanceof CType.Integral ? Counters.lesser(value) : value;
      return around(effects, assignment(span, pure(assign.target(), effects, true), value));
    }
    return around(effects, new Stmt.Evaluate(span, pure(expr, effects, true)));
  }

  /** The value of an expression. Only one that is sure to be evaluated may have effects. */
  private CExpr pure(CExpr expr, Effects effects, boolean sure) {
    CExpr known = effects.done.get(expr);
    if (known != null) {
      return known;
    }
    CExpr value =
        expr.map(
            child ->
                pure(
                    child,
                    effects,
                    sure && expr.conditional().stream().noneMatch(each -> each.equals(child))));
    if (value instanceof CExpr.Assign assign) {
      boolean local =
          assign.target() instanceof CExpr.Use use && use.variable().kind() != Variable.Kind.STATIC;
      if (!sure || (assign.postfix() && !local)) {
        throw new Declined(
            "%s assigns to %s within an expression on line %d; make that a statement"
                .formatted(
                    calls.isEmpty() ? "it" : "a function that it calls",
                    Indices.array(assign.target()),
                    effects.span.line()));
      }
      (assign.postfix() ? effects.after : effects.before)
          .add(assignment(effects.span, assign.target(), assign.value()));
      value = assign.target();
    } else if (value instanceof CExpr.Call call && !call.mathematical()) {
      value = inlined(call, effects, sure);
    }
    value = Counters.withoutFmin(value);
    effects.done.put(expr, value);
    return value;
  }

  private CExpr inlined(CExpr.Call call, Effects effects, boolean sure) {
    Span span = effects.span;
    Procedure callee = helpers.callee(call, span.line());
    String calls = "it calls " + call.function() + " on line " + span.line();
    if (++replaced > MAX_CALLS) {
      throw new Declined(calls + ", which leads to more calls than the limit of " + MAX_CALLS);
    }
    this.calls.push(span);
    try {
      Optional<CExpr> formula = formula(callee, call, span);
      if (formula.isPresent()) {
        return formula.get();
      } else if (!sure) {
        throw new Declined(calls + " under a condition; call it in a statement of its own");
      }
      Streams.forEachPair(
          callee.parameters().stream(),
          call.children().stream(),
          (parameter, argument) -> {
            effects.before.add(new Stmt.Declare(span, parameter, Optional.empty()));
            effects.before.add(assignment(span, new CExpr.Use(parameter), argument));
          });
      Variable result = fresh(call.function() + "()", call.type());
      CExpr use = new CExpr.Use(result);
      effects.before.add(new Stmt.Declare(span, result, Optional.empty()));
      effects.before.add(
          statement(
              Jumps.without(
                  Stmt.Keyword.RETURN,
                  callee.body(),
                  jump ->
                      jump.expressions().isEmpty()
                          ? block(span)
                          : assignment(span, use, jump.expressions().get(0)))));
      return call.type().equals(CType.Other.VOID) ? CExpr.Constant.ZERO : use;
    } finally {
      this.calls.pop();
    }
  }

  /** The value of a call, if that is one expression in its arguments. */
  private Optional<CExpr> formula(Procedure callee, CExpr.Call call, Span span) {
    try {
      return Formula.of(callee, call, each -> pure(each, new Effects(span), false));
    } catch (Declined hasEffects) {
      return Optional.empty();
    }
  }
}
