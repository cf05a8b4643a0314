package org.dxter.internal.core.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.core.syntax.Expr;

/**
 * A number as a function of some variables: what is left of a cost once the types are known. It is
 * quick to evaluate, and can be printed as code. A truth is 1 and a falsehood 0.
 */
public sealed interface Formula {
  double at(double... variables);

  /** A variable for each name, in order. */
  static Map<String, Object> variables(List<String> names) {
    Map<String, Object> scope = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      scope.put(names.get(i), new Variable(i));
    }
    return scope;
  }

  /** How many terms an evaluation visits. */
  default long weight() {
    return 1;
  }

  private static long weight(List<Formula> formulas) {
    return formulas.stream().mapToLong(Formula::weight).sum();
  }

  /** A number as written. */
  record Constant(double value) implements Formula {
    @Override
    public double at(double... variables) {
      return value;
    }
  }

  /** A size, or an argument of the definition whose body this is. */
  record Variable(int position) implements Formula {
    @Override
    public double at(double... variables) {
      return variables[position];
    }
  }

  /** An operator or a built-in function. */
  record BuiltIn(String function, List<Formula> arguments) implements Formula {
    /** A quotient that should be whole may come out a little above. */
    public static final double SLACK = 1e-9;

    @Override
    public double at(double... variables) {
      double x = arguments.get(0).at(variables);
      return switch (function) {
        case Expr.NEGATE -> -x;
        case "ceil" -> Math.ceil(x - SLACK);
        case "log2" -> Math.log(x) / Math.log(2);
        case "not" -> truth(x == 0);
        case "if" -> arguments.get(x != 0 ? 1 : 2).at(variables);
        default -> binary(x, arguments.get(1).at(variables));
      };
    }

    private double binary(double x, double y) {
      return switch (function) {
        case "+" -> x + y;
        case "-" -> x - y;
        case "*" -> x * y;
        case "/" -> x / y;
        case "min" -> Math.min(x, y);
        case "max" -> Math.max(x, y);
        case "<" -> truth(x < y);
        case ">" -> truth(x > y);
        case "<=" -> truth(x <= y);
        case ">=" -> truth(x >= y);
        case "==" -> truth(x == y);
        case "and" -> truth(x != 0 && y != 0);
        case "or" -> truth(x != 0 || y != 0);
        default -> throw new IllegalStateException(function);
      };
    }

    private static double truth(boolean holds) {
      return holds ? 1 : 0;
    }

    @Override
    public long weight() {
      return 1 + Formula.weight(arguments);
    }
  }

  /** A parameter, a block size, or a definition whose arguments are all numbers. */
  record Function(String name, List<String> parameters, Formula body, long weight) {}

  /** A function, applied. */
  record Use(Function function, List<Formula> arguments) implements Formula {
    @Override
    public double at(double... variables) {
      double[] values = new double[arguments.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = arguments.get(i).at(variables);
      }
      return function.body().at(values);
    }

    @Override
    public long weight() {
      return function.weight() + Formula.weight(arguments);
    }
  }
}
