package org.dxter.internal.core.syntax;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An expression of the rule language: a formula, a condition, a cost or a constant. */
public sealed interface Expr {
  /** What {@code X[D]} calls. */
  String CONVERT = "convert";

  /** What {@code X'} calls. */
  String ADJOINT = "adjoint";

  /** What {@code -x} calls. */
  String NEGATE = "negate";

  /** What {@code [A; B]} calls, until a statement gives it a name. */
  String STACK = "[;]";

  /** A variable, or a constant word such as {@code lower}. */
  record Name(String text) implements Expr {
    // Spelled out because searches compare names all the time, and a record's own are slow at
    // first.
    @Override
    public boolean equals(Object other) {
      return other instanceof Name name && text.equals(name.text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** A number. */
  record Num(double value) implements Expr {
    @Override
    public String toString() {
      // Whole numbers as integers, while they are small enough to be integers in C.
      return value == (int) value ? Integer.toString((int) value) : Double.toString(value);
    }
  }

  /** A compound constant such as {@code [MC,*]}, or a row of a template's table. */
  record Tuple(List<Expr> items) implements Expr {
    @Override
    public String toString() {
      return items.stream().map(Expr::toString).collect(joining(",", "[", "]"));
    }
  }

  /** A function or an operator, applied. */
  record Apply(String function, List<Expr> arguments) implements Expr {
    public Apply(String function, Expr... arguments) {
      this(function, List.of(arguments));
    }

    public Expr argument(int index) {
      return arguments.get(index);
    }

    public Apply map(UnaryOperator<Expr> change) {
      return new Apply(function, arguments.stream().map(change).toList());
    }

    @Override
    public String toString() {
      int level = precedence(this);
      if (function.equals(ADJOINT) && arguments.size() == 1) {
        return bracket(argument(0), level) + "'";
      } else if (function.equals(NEGATE) && arguments.size() == 1) {
        return "-" + bracket(argument(0), level + 1);
      } else if (function.equals(CONVERT) && arguments.size() == 2) {
        return bracket(argument(0), level) + argument(1);
      } else if (function.equals(STACK)) {
        return arguments.stream().map(Expr::toString).collect(joining("; ", "[", "]"));
      } else if (level < precedence(new Apply(NEGATE))) {
        return bracket(argument(0), level) + " " + function + " " + bracket(argument(1), level + 1);
      }
      return arguments.stream().map(Expr::toString).collect(joining(", ", function + "(", ")"));
    }
  }

  /** This expression with names replaced. */
  default Expr substitute(Map<String, Expr> values) {
    if (this instanceof Name name) {
      return values.getOrDefault(name.text(), this);
    }
    return this instanceof Apply apply ? apply.map(each -> each.substitute(values)) : this;
  }

  /** This expression and all within it, outermost first. */
  default Stream<Expr> parts() {
    List<Expr> inner = List.of();
    if (this instanceof Apply apply) {
      inner = apply.arguments();
    } else if (this instanceof Tuple tuple) {
      inner = tuple.items();
    }
    return Stream.concat(Stream.of(this), inner.stream().flatMap(Expr::parts));
  }

  /** The parts that {@code and} joins, or else this expression. */
  default Stream<Expr> conjuncts() {
    return this instanceof Apply both && both.function().equals("and")
        ? both.arguments().stream().flatMap(Expr::conjuncts)
        : Stream.of(this);
  }

  /** The distinct names in this expression, from left to right. */
  default List<String> names() {
    return parts().filter(Name.class::isInstance).map(Expr::toString).distinct().toList();
  }

  /** The names of the functions and operators in this expression. */
  default Stream<String> functions() {
    return parts().filter(Apply.class::isInstance).map(part -> ((Apply) part).function());
  }

  private static String bracket(Expr expr, int level) {
    return precedence(expr) < level ? "(" + expr + ")" : expr.toString();
  }

  private static int precedence(Expr expr) {
    return switch (expr instanceof Apply apply ? apply.function() : "") {
      case "or" -> 0;
      case "and" -> 1;
      case "<=", "<", ">=", ">", "==", "!=", "is" -> 2;
      case "+", "-" -> 3;
      case "*", "/", "\\", ".*", "./" -> 4;
      case NEGATE -> 5;
      default -> 6;
    };
  }
}
