package org.dxter.internal.codegen.kernel;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.dxter.internal.core.syntax.Expr;

/**
 * The arithmetic of rules, in terms of real numbers.
 *
 * @param isScalar tells the parts of a formula that are scalars, and not entries
 */
record Numbers(Reals reals, Predicate<Expr> isScalar) {
  Numbers(Reals reals) {
    this(reals, any -> false);
  }

  Value of(double number) {
    return real(reals.number(number));
  }

  Value real(Op re) {
    return new Value(re, reals.number(0));
  }

  private Pairs pairs() {
    return new Pairs(reals);
  }

  Value realPart(Value x) {
    return real(pairs().split(x).re());
  }

  Value conj(Value x) {
    return x.paired() ? pairs().conj(x) : new Value(x.re(), reals.negate(x.im()));
  }

  /** For an operation that takes each part by itself. */
  private Value byParts(Value x, Value y, BinaryOperator<Op> operation) {
    boolean paired = x.paired() || y.paired();
    Value a = paired ? pairs().of(x) : x;
    Value b = paired ? pairs().of(y) : y;
    return new Value(operation.apply(a.re(), b.re()), operation.apply(a.im(), b.im()), paired);
  }

  Value add(Value x, Value y) {
    return byParts(x, y, reals::add);
  }

  private Value multiply(Value x, Value y) {
    if (x.paired() || y.paired()) {
      Op whole = pairs().join(x.paired() ? x : y);
      Value factor = pairs().split(x.paired() ? y : x);
      return new Value(
          reals.multiply(whole, factor.re()), reals.multiply(whole, factor.im()), true);
    }
    return new Value(
        reals.subtract(reals.multiply(x.re(), y.re()), reals.multiply(x.im(), y.im())),
        reals.add(reals.multiply(x.re(), y.im()), reals.multiply(x.im(), y.re())));
  }

  /** A real factor scales each part by itself, so that an Inf meets no zero. */
  private Value scale(Value factor, Value x) {
    Value parts = pairs().split(factor);
    return choose(real(parts.im()), multiply(parts, x), multiply(real(parts.re()), x));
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
      case "+" -> add(x, y);
      case "-" -> byParts(x, y, reals::subtract);
      case "*", "times" -> isScalar.test(e.argument(0)) ? scale(x, y) : multiply(x, y);
      case "/" -> divide(x, pairs().split(y));
      case Expr.NEGATE -> x.map(reals::negate);
      case "conj", Expr.ADJOINT -> conj(x);
      case "number" -> x;
      case "if" -> choose(x, arguments.get(1), y);
      default -> ofParts(e.function(), pairs().split(x), pairs().split(y));
    };
  }

  /** A function whose value is real. */
  private Value ofParts(String function, Value x, Value y) {
    return switch (function) {
      case "real" -> real(x.re());
      case "imag" -> real(x.im());
      case "abs" -> real(x.isReal() ? reals.abs(x.re()) : reals.apply("hypot", x.re(), x.im()));
      case "sqrt", "log", "exp" -> real(reals.apply(function, x.re()));
      case "hypot", "copysign" -> real(reals.apply(function, x.re(), y.re()));
      case "not" -> choose(x, of(0), of(1));
      case "and" -> choose(x, choose(y, of(1), of(0)), of(0));
      case "or" -> choose(x, of(1), choose(y, of(1), of(0)));
      case "==" -> equal(x, y);
      case "!=" -> choose(equal(x, y), of(0), of(1));
      case "<", "<=" -> truth(function, x.re(), y.re());
      default -> truth(function.replace('>', '<'), y.re(), x.re());
    };
  }

  private Value truth(String test, Op a, Op b) {
    return real(reals.choose(test, a, b, reals.number(1), reals.number(0)));
  }

  private Value equal(Value x, Value y) {
    return choose(truth("==", x.im(), y.im()), truth("==", x.re(), y.re()), of(0));
  }

  /** A real number that is zero just where this one is. */
  Op holds(Value any) {
    Value x = pairs().split(any);
    return reals.choose(x.im(), reals.number(1), x.re());
  }

  Value choose(Value condition, Value x, Value y) {
    Op holds = holds(condition);
    return byParts(x, y, (a, b) -> reals.choose(holds, a, b));
  }

  /**
   * A product with a reciprocal, which all the quotients by one number share. That would leave the
   * range for a divisor near either end of it, so such a one is first scaled by a power of two.
   */
  private Value divide(Value x, Value y) {
    if (y.isReal()
        && (Reals.constant(y.re()).isPresent()
            || (Reals.constant(x.re()).isPresent() && !x.paired()))) {
      return Reals.is(y.re(), 1) ? x : x.map(part -> reals.apply("/", part, y.re()));
    }
    // A root is never that near.
    Op power = y.isReal() && y.re().is("sqrt") ? reals.number(1) : power(size(y));
    Value scaled = y.map(part -> reals.multiply(part, power));
    return scale(reciprocal(scaled), x).map(part -> reals.multiply(part, power));
  }

  /** Within a factor of two of the modulus, or infinite if that is nearly. */
  private Op size(Value x) {
    return reals.add(reals.abs(x.re()), reals.abs(x.im()));
  }

  private Op power(Op size) {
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
    // That of an infinite number is zero.
    return conj(near)
        .map(
            part ->
                reals.choose(
                    "==", inverse, reals.number(0), inverse, reals.multiply(part, factor)));
  }
}
