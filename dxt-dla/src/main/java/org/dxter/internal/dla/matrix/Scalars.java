package org.dxter.internal.dla.matrix;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Expr;

/**
 * Arithmetic on single numbers. Truth is 1 and falsehood 0. Whatever needs an order, such as a root
 * or a comparison, takes the real parts of its arguments.
 */
public final class Scalars {
  /** What a function yields, whatever its arguments are. */
  public enum Sort {
    TRUTH,
    REAL,
    /** A real number if its arguments are. */
    ELEMENT
  }

  private record Definition(int arity, Sort sort, Function<List<Complex>, Complex> value) {}

  /** Says that a formula which an interface has too is meant for numbers. */
  private static final String NUMBER = "number";

  private static final ImmutableMap<String, Definition> FUNCTIONS =
      ImmutableMap.<String, Definition>builder()
          .put("+", element(2, x -> x.get(0).add(x.get(1))))
          .put("-", element(2, x -> x.get(0).subtract(x.get(1))))
          .put("*", element(2, x -> x.get(0).multiply(x.get(1))))
          .put("/", element(2, x -> x.get(0).divide(x.get(1))))
          .put(Expr.NEGATE, element(1, x -> x.get(0).negate()))
          .put(Expr.ADJOINT, element(1, x -> x.get(0).conjugate()))
          .put("conj", element(1, x -> x.get(0).conjugate()))
          .put(NUMBER, element(1, x -> x.get(0)))
          .put("if", element(3, x -> x.get(holds(x.get(0)) ? 1 : 2)))
          .put("real", real(Complex::getReal))
          .put("imag", real(Complex::getImaginary))
          .put("abs", real(Complex::abs))
          .put("sqrt", real(x -> Math.sqrt(x.getReal())))
          .put("log", real(x -> Math.log(x.getReal())))
          .put("exp", real(x -> Math.exp(x.getReal())))
          .put("hypot", ofReals(Math::hypot))
          .put("copysign", ofReals(Math::copySign))
          .put("<", truth((x, y) -> x.getReal() < y.getReal()))
          .put("<=", truth((x, y) -> x.getReal() <= y.getReal()))
          .put(">", truth((x, y) -> x.getReal() > y.getReal()))
          .put(">=", truth((x, y) -> x.getReal() >= y.getReal()))
          .put("==", truth(Scalars::equal))
          .put("!=", truth((x, y) -> !equal(x, y)))
          .put("and", truth((x, y) -> holds(x) && holds(y)))
          .put("or", truth((x, y) -> holds(x) || holds(y)))
          .put("not", new Definition(1, Sort.TRUTH, x -> of(!holds(x.get(0)))))
          .buildOrThrow();

  private static final Expr ZERO = new Expr.Num(0);
  private static final Expr ONE = new Expr.Num(1);
  private static final Expr MINUS_ONE = new Expr.Num(-1);

  private Scalars() {}

  private static Definition element(int arity, Function<List<Complex>, Complex> value) {
    return new Definition(arity, Sort.ELEMENT, value);
  }

  private static Definition real(ToDoubleFunction<Complex> value) {
    return new Definition(1, Sort.REAL, x -> new Complex(value.applyAsDouble(x.get(0))));
  }

  private static Definition ofReals(BinaryOperator<Double> value) {
    return new Definition(
        2, Sort.REAL, x -> new Complex(value.apply(x.get(0).getReal(), x.get(1).getReal())));
  }

  private static Definition truth(BiPredicate<Complex, Complex> test) {
    return new Definition(2, Sort.TRUTH, x -> of(test.test(x.get(0), x.get(1))));
  }

  private static Complex of(boolean truth) {
    return truth ? Complex.ONE : Complex.ZERO;
  }

  private static boolean equal(Complex x, Complex y) {
    return x.getReal() == y.getReal() && x.getImaginary() == y.getImaginary();
  }

  public static boolean holds(Complex x) {
    return !equal(x, Complex.ZERO);
  }

  /** Whether an expression has nothing but names, numbers and these functions. */
  static boolean isArithmetic(Expr expr) {
    if (expr instanceof Expr.Apply e) {
      return has(e) && e.arguments().stream().allMatch(Scalars::isArithmetic);
    }
    return !(expr instanceof Expr.Tuple);
  }

  /** Whether arithmetic has a function that no formula of matrices has. */
  static boolean isForNumbers(Expr expr) {
    return !Set.of("+", "-", "*", Expr.NEGATE, Expr.ADJOINT, "conj")
        .containsAll(expr.functions().toList());
  }

  /** Whether numbers have the function that a call names. */
  public static boolean has(Expr.Apply call) {
    Definition function = FUNCTIONS.get(call.function());
    return function != null && function.arity() == call.arguments().size();
  }

  public static Complex apply(String function, List<Complex> arguments) {
    return requireNonNull(FUNCTIONS.get(function)).value().apply(arguments);
  }

  public static Sort sort(Expr.Apply call) {
    return requireNonNull(FUNCTIONS.get(call.function())).sort();
  }

  public static Complex value(Expr expr, Function<String, Complex> names) {
    if (expr instanceof Expr.Apply e) {
      List<Complex> arguments = new ArrayList<>(e.arguments().size());
      e.arguments().forEach(each -> arguments.add(value(each, names)));
      return apply(e.function(), arguments);
    }
    return expr instanceof Expr.Num number
        ? new Complex(number.value())
        : names.apply(expr.toString());
  }

  /** The same value without the work that its numbers decide. No result changes, even by a NaN. */
  public static Expr simplified(Expr expr) {
    if (!(expr instanceof Expr.Apply raw)) {
      return expr;
    }
    Expr.Apply e = raw.map(Scalars::simplified);
    Expr x = e.argument(0);
    Expr y = Lists.reverse(e.arguments()).get(0);
    if (e.names().isEmpty()) {
      double value = value(e, name -> Complex.NaN).getReal();
      return Double.isFinite(value) ? new Expr.Num(value) : e;
    }
    return switch (e.function()) {
      case NUMBER -> x;
      case Expr.ADJOINT -> new Expr.Apply("conj", x);
      case "if" -> x instanceof Expr.Num ? e.argument(isZero(x) ? 2 : 1) : e;
      case "*" -> x.equals(ONE) ? y : y.equals(ONE) ? x : product(x, y);
      case "+" -> negated(y).<Expr>map(less -> new Expr.Apply("-", x, less)).orElse(e);
      case "-" -> negated(y).<Expr>map(more -> new Expr.Apply("+", x, more)).orElse(e);
      case "and" -> junction(e, ZERO);
      case "or" -> junction(e, ONE);
      default -> e;
    };
  }

  public static boolean isZero(Expr expr) {
    return expr instanceof Expr.Num number && number.value() == 0;
  }

  /** As {@link #simplified}, for names that are known to be real. */
  public static Expr simplifiedForReals(Expr expr) {
    if (!(expr instanceof Expr.Apply raw)) {
      return expr;
    }
    Expr.Apply e = raw.map(Scalars::simplifiedForReals);
    return switch (e.function()) {
      case "conj", Expr.ADJOINT, "real" -> e.argument(0);
      case "imag" -> ZERO;
      default -> simplified(e);
    };
  }

  /** A number on one side of "and" or "or" either decides it, or leaves it to the other side. */
  private static Expr junction(Expr.Apply e, Expr decisive) {
    for (int side = 0; side < 2; side++) {
      if (e.argument(side) instanceof Expr.Num) {
        return (isZero(e.argument(side)) ? ZERO : ONE).equals(decisive)
            ? decisive
            : truth(e.argument(1 - side));
      }
    }
    return e;
  }

  private static Expr truth(Expr expr) {
    return expr instanceof Expr.Apply e && has(e) && sort(e) == Sort.TRUTH
        ? e
        : new Expr.Apply("!=", expr, ZERO);
  }

  /** A product's sign goes in front, where a sum can take it. */
  private static Expr product(Expr x, Expr y) {
    if (x.equals(MINUS_ONE)) {
      return negated(y).orElse(new Expr.Apply(Expr.NEGATE, y));
    }
    return negated(x)
        .<Expr>map(plain -> new Expr.Apply(Expr.NEGATE, new Expr.Apply("*", plain, y)))
        .orElse(new Expr.Apply("*", x, y));
  }

  private static Optional<Expr> negated(Expr expr) {
    return expr instanceof Expr.Apply e && e.function().equals(Expr.NEGATE)
        ? Optional.of(e.argument(0))
        : Optional.empty();
  }
}
