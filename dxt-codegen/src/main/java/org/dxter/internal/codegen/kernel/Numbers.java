package org.dxter.internal.codegen.kernel;

import java.util.List;
import java.util.function.Function;
import org.dxter.internal.core.syntax.Expr;

/** The arithmetic of rules, in terms of real numbers. */
record Numbers(Reals reals) {
  Value of(double number) {
    return real(reals.number(number));
  }

  Value real(Op re) {
    return new Value(re, reals.number(0));
  }

  Value conj(Value x) {
    return new Value(x.re(), reals.negate(x.im()));
  }

  Value multiply(Value x, Value y) {
    return new Value(
        reals.subtract(reals.multiply(x.re(), y.re()), reals.multiply(x.im(), y.im())),
        reals.add(reals.multiply(x.re(), y.im()), reals.multiply(x.im(), y.re())));
  }

  /** The function gives each variable, and is not asked for those that constants leave out. */
  Value of(Expr formula, Function<String, Value> variables) {
    if (!(formula instanceof Expr.Apply e)) {
      return formula instanceof Expr.Num number
          ? of(number.value())
          : variables.apply("" + formula);
    }
    List<Value> arguments = e.arguments().stream().map(each -> of(each, variables)).toList();
    Value x = arguments.get(0);
    Value y = arguments.get(arguments.size() - 1);
    return switch (e.function()) {
      case "+" -> new Value(reals.add(x.re(), y.re()), reals.add(x.im(), y.im()));
      case "-" -> new Value(reals.subtract(x.re(), y.re()), reals.subtract(x.im(), y.im()));
      case "*", "times" -> multiply(x, y);
      case "/" -> divide(x, y);
      case Expr.NEGATE -> x.map(reals::negate);
      case "conj", Expr.ADJOINT -> conj(x);
      case "number" -> x;
      case "real" -> real(x.re());
      case "imag" -> real(x.im());
      case "abs" -> real(x.isReal() ? reals.abs(x.re()) : reals.apply("hypot", x.re(), x.im()));
      case "sqrt" -> real(reals.apply("sqrt", x.re()));
      case "hypot", "copysign" -> real(reals.apply(e.function(), x.re(), y.re()));
      case "if" -> choose(x, arguments.get(1), y);
      case "not" -> choose(x, of(0), of(1));
      case "and" -> choose(x, choose(y, of(1), of(0)), of(0));
      case "or" -> choose(x, of(1), choose(y, of(1), of(0)));
      case "==" -> equal(x, y);
      case "!=" -> choose(equal(x, y), of(0), of(1));
      case "<", "<=" -> truth(e.function(), x.re(), y.re());
      default -> truth(e.function().replace('>', '<'), y.re(), x.re());
    };
  }

  private Value truth(String test, Op a, Op b) {
    return real(reals.choose(test, a, b, reals.number(1), reals.number(0)));
  }

  private Value equal(Value x, Value y) {
    return choose(truth("==", x.im(), y.im()), truth("==", x.re(), y.re()), of(0));
  }

  /** A real number that is zero just where this one is. */
  Op holds(Value x) {
    return reals.choose(x.im(), reals.number(1), x.re());
  }

  Value choose(Value condition, Value x, Value y) {
    Op holds = holds(condition);
    return new Value(reals.choose(holds, x.re(), y.re()), reals.choose(holds, x.im(), y.im()));
  }

  /**
   * A product with a reciprocal, which all the quotients by one number share. That would leave the
   * range for a divisor near either end of it, so such a one is first scaled by a power of two.
   */
  private Value divide(Value x, Value y) {
    if (y.isReal() && (Reals.constant(y.re()).isPresent() || Reals.constant(x.re()).isPresent())) {
      return Reals.is(y.re(), 1) ? x : x.map(part -> reals.apply("/", part, y.re()));
    }
    // A root is never that near.
    Op scale = y.isReal() && y.re().is("sqrt") ? reals.number(1) : scale(size(y));
    Value scaled = y.map(part -> reals.multiply(part, scale));
    return multiply(x, reciprocal(scaled)).map(part -> reals.multiply(part, scale));
  }

  /** Within a factor of two of the modulus, or infinite if that is nearly. */
  private Op size(Value x) {
    return reals.add(reals.abs(x.re()), reals.abs(x.im()));
  }

  private Op scale(Op size) {
    boolean single = reals.machine().isSingle();
    double far = single ? 0x1p120 : 0x1p1000;
    double factor = single ? 0x1p32 : 0x1p64;
    Op down = reals.choose("<", reals.number(far), size, reals.number(1 / factor), reals.number(1));
    return reals.choose("<", size, reals.number(1 / far), reals.number(factor), down);
  }

  /** A complex number is brought near 1 before it is squared. */
  private Value reciprocal(Value x) {
    Op inverse = reals.apply("/", reals.number(1), x.isReal() ? x.re() : size(x));
    if (x.isReal()) {
      return real(inverse);
    }
    Value near = x.map(part -> reals.multiply(part, inverse));
    Op square =
        reals.add(reals.multiply(near.re(), near.re()), reals.multiply(near.im(), near.im()));
    Op factor = reals.apply("/", inverse, square);
    return conj(near).map(part -> reals.multiply(part, factor));
  }
}
