package org.dxter.internal.c.flow;

import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Stmt;

/**
 * Finds the statements that only fold a value into a place, in any order: sums, extrema and so on.
 */
final class Accumulations {
  private final IdentityHashMap<CExpr, Accumulation> accumulations = new IdentityHashMap<>();

  Accumulations(Stmt body) {
    for (Stmt each : body.parts().toList()) {
      if (each instanceof Stmt.Evaluate e) {
        discarded(e.expr());
      } else if (each instanceof Stmt.If e
          && e.otherwise().children().isEmpty()
          && e.otherwise() instanceof Stmt.Block
          && e.then().sole() instanceof Stmt.Evaluate then
          && then.expr() instanceof CExpr.Assign assignment) {
        extremum(assignment.target(), e.test(), assignment.value(), assignment.target());
      }
    }
  }

  /** The accumulation, if this very occurrence of a place is the target of one. */
  Optional<Accumulation> accumulation(CExpr place) {
    return Optional.ofNullable(accumulations.get(place));
  }

  private void mark(Accumulation.Kind kind, Operator operator, CExpr... places) {
    Stream.of(places).forEach(place -> accumulations.put(place, new Accumulation(kind, operator)));
  }

  /** An expression whose value nothing uses. */
  private void discarded(CExpr expr) {
    if (expr instanceof CExpr.Assign assignment) {
      assigned(assignment);
    } else if (expr instanceof CExpr.Binary e && e.operator() == Operator.COMMA) {
      e.children().forEach(this::discarded);
    }
  }

  private void assigned(CExpr.Assign e) {
    CExpr target = e.target();
    if (e.value() instanceof CExpr.Choice choice) {
      extremum(target, choice.test(), choice.then(), choice.otherwise());
    } else if (e.value() instanceof CExpr.Call call
        && call.isOf(MathFunction.FMIN, MathFunction.FMAX)
        && call.type().equals(target.type())) {
      call.children().stream()
          .filter(each -> isSame(each, target))
          .findFirst()
          .ifPresent(
              each ->
                  mark(
                      Accumulation.Kind.CALL,
                      call.isOf(MathFunction.FMIN) ? Operator.LESS : Operator.GREATER,
                      target,
                      each));
    } else if (e.value() instanceof CExpr.Binary value && isClosed(target.type(), value.type())) {
      Operator operator = value.isAdditive() ? Operator.ADD : value.operator();
      if (operator.isAny(
          Operator.ADD, Operator.MULTIPLY, Operator.BIT_AND, Operator.BIT_OR, Operator.BIT_XOR)) {
        operand(value, operator, target)
            .ifPresent(each -> mark(Accumulation.Kind.ARITHMETIC, operator, target, each));
      }
    }
  }

  /** Whether storing a result loses nothing that the order could change, but for rounding. */
  private static boolean isClosed(CType target, CType value) {
    return target.isFloating()
        ? value instanceof CType.Real || (target.isComplex() && value.isComplex())
        : target instanceof CType.Integral
            && !target.equals(CType.Integral.BOOLEAN)
            && value instanceof CType.Integral;
  }

  /** The target in a chain of one operator, unless it is subtracted. */
  private static Optional<CExpr> operand(CExpr expr, Operator operator, CExpr target) {
    if (expr instanceof CExpr.Binary e
        && operator == (e.isAdditive() ? Operator.ADD : e.operator())) {
      return operand(e.left(), operator, target)
          .or(
              () ->
                  e.operator() == Operator.SUBTRACT
                      ? Optional.empty()
                      : operand(e.right(), operator, target));
    }
    return Optional.of(expr).filter(each -> isSame(each, target));
  }

  private void extremum(CExpr target, CExpr test, CExpr then, CExpr otherwise) {
    if (test instanceof CExpr.Binary e && e.operator().isOrdering()) {
      boolean straight = isSame(then, e.left()) && isSame(otherwise, e.right());
      boolean crossed = isSame(then, e.right()) && isSame(otherwise, e.left());
      CExpr kept = isSame(then, target) ? then : otherwise;
      CType other = (isSame(then, target) ? otherwise : then).type();
      boolean exact =
          target.type() instanceof CType.Real
              ? other instanceof CType.Real || other instanceof CType.Integral
              : target.type() instanceof CType.Integral && target.type().equals(other);
      if ((straight || crossed) && exact && isSame(kept, target) && !then.equals(otherwise)) {
        Operator passes = straight ? e.operator() : e.operator().mirrored();
        boolean real = target.type() instanceof CType.Real;
        mark(
            real && isSame(then, target) ? Accumulation.Kind.UNLESS : Accumulation.Kind.IF,
            real ? passes : passes.isGreater() ? Operator.GREATER : Operator.LESS,
            target,
            kept,
            isSame(e.left(), target) ? e.left() : e.right());
      }
    }
  }

  /**
   * Whether two expressions have one value. A compound assignment has one expression in both
   * places.
   */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(CExpr expr, CExpr other) {
    return expr == other || (expr.equals(other) && expr.isPure());
  }
}
