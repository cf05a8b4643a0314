package org.dxter.internal.dla.numeric;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * Evaluates the formulas of meanings and equations.
 *
 * @param operation the name of the one whose formulas they are
 * @param others gives a value to the functions that neither this nor an interface does
 */
record Evaluation(
    String operation,
    Map<String, Value> operands,
    Execution execution,
    Function<Expr.Apply, Dense> others) {
  /** The name of the identity, unless an operand has it. */
  private static final String IDENTITY = "I";

  /** For a machine that has no functions of its own. */
  static final Function<Expr.Apply, Dense> NO_OTHERS =
      call -> {
        throw new Diagnostic("nothing gives a meaning to " + call);
      };

  /** The values of a formula that may have several. */
  List<Dense> all(Expr expr) {
    if (expr instanceof Expr.Apply e) {
      if (e.function().equals("both")) {
        return e.arguments().stream().map(each -> of(each).data()).toList();
      }
      if (execution.defines(e)) {
        return call(e);
      }
    }
    return List.of(of(expr).data());
  }

  private List<Dense> call(Expr.Apply e) {
    return execution.results(e, at -> whole(e.argument(at)));
  }

  /**
   * A process holds only some of a Hermitian matrix, and its stored triangle is all that an update
   * needs. Only {@code full(X)} fills in the other.
   */
  Value of(Expr expr) {
    if (expr instanceof Expr.Num number) {
      return Value.number(new Complex(number.value()));
    } else if (expr instanceof Expr.Apply apply) {
      return apply(apply);
    }
    Value operand = whole(expr);
    return switch (operand.structure().shape()) {
      case HERMITIAN, SYMMETRIC -> Value.general(operand.data());
      case DIAGONAL -> Value.general(operand.expanded());
      default -> operand;
    };
  }

  /** The same, but an operand keeps all its structure. */
  Value whole(Expr expr) {
    if (!(expr instanceof Expr.Name name)) {
      return of(expr);
    }
    if (!operands.containsKey(name.text()) && !name.text().equals(IDENTITY)) {
      throw new Diagnostic(operation + " has no operand " + name);
    }
    return operands.getOrDefault(name.text(), Value.number(Complex.ONE));
  }

  private Value apply(Expr.Apply e) {
    IntFunction<Value> argument = index -> of(e.argument(index));
    return switch (e.function() + "/" + e.arguments().size()) {
      case "+/2" -> sum(argument.apply(0), argument.apply(1));
      case "-/2" -> sum(argument.apply(0), negated(argument.apply(1)));
      case "negate/1" -> negated(argument.apply(0));
      case "*/2" -> product(argument.apply(0), argument.apply(1));
      case "adjoint/1", "transpose/1" -> argument.apply(0).transposed(e.function());
      case "conj/1" -> argument.apply(0).transposed(Expr.ADJOINT).transposed("transpose");
      case "tril/1" -> triangle(argument.apply(0), true, false);
      case "trilu/1" -> triangle(argument.apply(0), true, true);
      case "triu/1" -> triangle(argument.apply(0), false, false);
      case "triuu/1" -> triangle(argument.apply(0), false, true);
      case "inv/1" -> Value.general(Algebra.inverse(argument.apply(0).expanded()));
      case "full/1" -> full(whole(e.argument(0)));
      case "strict/1" -> Value.general(Algebra.diagonal(argument.apply(0).expanded(), false));
      case "diag/1" -> Value.general(Algebra.diagonal(argument.apply(0).expanded(), true));
      case "norm/1" -> Value.number(new Complex(Algebra.norm(whole(e.argument(0)).expanded())));
      case "largest/1" -> Value.number(new Complex(Algebra.largest(argument.apply(0).expanded())));
      case "swap_rows/2" ->
          Value.general(Algebra.swapRows(argument.apply(0).data(), argument.apply(1).expanded()));
      case "diagonal_matrix/1" -> Value.general(Algebra.spread(argument.apply(0).data()));
      case "with_corner/4" ->
          Value.general(
              Algebra.withCorner(
                  argument.apply(0).data(),
                  argument.apply(1).data(),
                  (int) number(e.argument(2)).getReal(),
                  (int) number(e.argument(3)).getReal()));
      case WrittenFormula.FUNCTION + "/1", WrittenFormula.FUNCTION + "/2" ->
          Value.general(WrittenFormula.of(e, this));
      case "either/1" -> either(whole(e.argument(0)));
      default -> other(e);
    };
  }

  private Value other(Expr.Apply e) {
    if (execution.defines(e)) {
      return Value.general(call(e).get(0));
    } else if (Scalars.has(e)) {
      List<Complex> numbers = e.arguments().stream().map(this::number).toList();
      return Value.number(Scalars.apply(e.function(), numbers));
    }
    return Value.general(others.apply(e));
  }

  Complex number(Expr expr) {
    return of(expr).number(expr);
  }

  private static Value full(Value a) {
    return like(a, a.expanded());
  }

  /** One or zero, by digits of the data that no rule can count on. So checks take both ways. */
  private static Value either(Value a) {
    long digits = (long) (1e6 * a.structure().norm(a.data()));
    return Value.number(new Complex(digits % 2));
  }

  private static Value like(Value operand, Dense data) {
    return operand.isScalar() ? new Value(operand.structure(), data) : Value.general(data);
  }

  /** Beside a matrix, a number stands for that multiple of the identity. */
  static Value sum(Value a, Value b) {
    if (a.isScalar() == b.isScalar()) {
      return like(a, Algebra.sum(a.expanded(), b.expanded()));
    }
    return a.isScalar()
        ? sum(b, a)
        : Value.general(Algebra.shifted(a.expanded(), b.data().get(0, 0)));
  }

  static Value negated(Value a) {
    return like(a, Algebra.scaled(Complex.ONE.negate(), a.expanded()));
  }

  static Value product(Value a, Value b) {
    if (a.isScalar()) {
      return like(b, Algebra.scaled(a.data().get(0, 0), b.expanded()));
    } else if (b.isScalar()) {
      return product(b, a);
    }
    Dense left = a.expanded();
    Dense right = b.expanded();
    // The two trapezoids of a rectangle meet along its shorter side, and have only zeros beyond it.
    if (a.isTriangle() && b.isTriangle() && !left.columns().equals(right.rows())) {
      int depth = Math.min(left.columns().length(), right.rows().length());
      return Value.general(Algebra.product(left.slice(1, 0, depth), right.slice(0, 0, depth)));
    }
    return Value.general(Algebra.product(left, right));
  }

  private static Value triangle(Value a, boolean lower, boolean unit) {
    Structure triangle = new Structure(Structure.Shape.TRIANGULAR, lower, unit);
    return new Value(triangle, triangle.expand(a.expanded()));
  }
}
