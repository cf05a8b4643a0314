package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * The scalars of a formula, as expressions that are only computed when an operation takes them. A
 * real variable is wrapped in a function that tells its sign.
 */
final class Coefficients {
  static final Expr ZERO = new Expr.Num(0);
  static final Expr ONE = new Expr.Num(1);
  static final Expr MINUS_ONE = new Expr.Num(-1);
  private static final String TIMES = "times";
  private static final String CONJ = "conj";
  private static final ImmutableMap<String, Sign> MARKS =
      Maps.uniqueIndex(List.of(Sign.values()), sign -> "known as " + sign);

  private Coefficients() {}

  static Expr variable(String name, Sign sign) {
    Expr variable = new Expr.Name(name);
    return sign == Sign.NONE ? variable : new Expr.Apply("known as " + sign, variable);
  }

  /** Numbers and signs go in front, so that equal products are spelled alike. */
  static Expr times(Expr a, Expr b) {
    if (a instanceof Expr.Num x && b instanceof Expr.Num y) {
      return new Expr.Num(x.value() * y.value() + 0.0);
    } else if (b instanceof Expr.Num) {
      return times(b, a);
    } else if (a.equals(ONE)) {
      return b;
    } else if (isNegation(b)) {
      return times(times(MINUS_ONE, a), ((Expr.Apply) b).argument(0));
    } else if (a.equals(MINUS_ONE)) {
      return new Expr.Apply(Expr.NEGATE, b);
    } else if (hasMinus(a)) {
      return new Expr.Apply(Expr.NEGATE, times(times(MINUS_ONE, a), b));
    }
    return new Expr.Apply(TIMES, a, b);
  }

  static boolean hasMinus(Expr scalar) {
    return scalar instanceof Expr.Num number ? number.value() < 0 : isNegation(scalar);
  }

  private static boolean isNegation(Expr expr) {
    return expr instanceof Expr.Apply e && e.function().equals(Expr.NEGATE);
  }

  /** Any function of numbers. */
  static Expr apply(String function, List<Expr> arguments) {
    Expr.Apply call = new Expr.Apply(function, arguments);
    boolean changesNothing = function.equals("real") && sign(arguments.get(0)) != Sign.NONE;
    return changesNothing
        ? call.argument(0)
        : call.names().isEmpty() ? Scalars.simplified(call) : call;
  }

  static Expr reciprocal(Expr x) {
    return apply("/", List.of(ONE, x));
  }

  static Expr conjugate(Expr scalar) {
    if (sign(scalar) != Sign.NONE) {
      return scalar;
    } else if (scalar instanceof Expr.Apply e && e.function().equals(CONJ)) {
      return e.argument(0);
    }
    return scalar instanceof Expr.Apply e && (isNegation(e) || e.function().equals(TIMES))
        ? e.map(Coefficients::conjugate)
        : new Expr.Apply(CONJ, scalar);
  }

  static Sign sign(Expr scalar) {
    if (!(scalar instanceof Expr.Apply e)) {
      return !(scalar instanceof Expr.Num x)
          ? Sign.NONE
          : x.value() < 0 ? Sign.NEGATIVE : Sign.POSITIVE;
    }
    IntFunction<Sign> argument = at -> sign(e.argument(at));
    return switch (e.function()) {
      case Expr.NEGATE -> Sign.NEGATIVE.times(argument.apply(0));
      case TIMES, "/" -> argument.apply(0).times(argument.apply(1));
      case "+" -> argument.apply(0).plus(argument.apply(1));
      case "if" -> argument.apply(1).plus(argument.apply(2));
      case CONJ, "number" -> argument.apply(0);
      case "abs", "sqrt", "hypot", "exp" -> Sign.POSITIVE;
      default -> requireNonNull(MARKS.getOrDefault(e.function(), Sign.MIXED));
    };
  }

  /** Whether an operation can take it as it is, with no step of arithmetic. */
  static boolean isView(Expr scalar) {
    return scalar
        .functions()
        .allMatch(
            each -> MARKS.containsKey(each) || Set.of(TIMES, CONJ, Expr.NEGATE).contains(each));
  }

  /** As an operand. */
  static Expr unmarked(Expr scalar) {
    if (!(scalar instanceof Expr.Apply e)) {
      return scalar;
    }
    return MARKS.containsKey(e.function()) ? e.argument(0) : e.map(Coefficients::unmarked);
  }

  /** As a statement of arithmetic. */
  static Expr spelled(Expr scalar) {
    if (!(unmarked(scalar) instanceof Expr.Apply e)) {
      return unmarked(scalar);
    }
    if (e.function().equals("+") && hasMinus(e.argument(1))) {
      return new Expr.Apply("-", spelled(e.argument(0)), spelled(times(MINUS_ONE, e.argument(1))));
    }
    return new Expr.Apply(
        e.function().equals(TIMES) ? "*" : e.function(), e.map(Coefficients::spelled).arguments());
  }
}
