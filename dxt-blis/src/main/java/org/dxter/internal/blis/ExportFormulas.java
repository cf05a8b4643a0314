package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import java.util.Set;
import java.util.function.Function;
import org.dxter.internal.blis.Convention.Role;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;

/** Spells the sizes, numbers and conditions of an export as C. */
record ExportFormulas(Convention convention) {
  private static final ImmutableMap<String, String> OPERATORS =
      ImmutableMap.<String, String>builder()
          .put("+", "+")
          .put("-", "-")
          .put("*", "*")
          .put("==", "==")
          .put("!=", "!=")
          .put("<", "<")
          .put("<=", "<=")
          .put(">", ">")
          .put(">=", ">=")
          .put("and", "&&")
          .put("or", "||")
          .buildOrThrow();

  /** A whole number, or a condition on those. */
  String size(Expr expr) {
    if (isWhole(expr)) {
      return spell(expr);
    }
    Expr culprit =
        expr.parts().filter(part -> !isWhole(part)).reduce((outer, inner) -> inner).orElseThrow();
    throw new Diagnostic(culprit + " is no size among the arguments");
  }

  private boolean isWhole(Expr expr) {
    if (expr instanceof Expr.Apply apply) {
      return isIncrement(apply)
          || (isPlain(apply) && apply.arguments().stream().allMatch(this::isWhole));
    }
    return expr instanceof Expr.Num number
        ? number.value() == (int) number.value()
        : convention.find(Role.SIZE, "" + expr).isPresent();
  }

  private static boolean isPlain(Expr.Apply apply) {
    return apply.function().equals(Expr.NEGATE)
        || (apply.arguments().size() == 2
            && (OPERATORS.containsKey(apply.function())
                || Set.of("min", "max").contains(apply.function())));
  }

  private boolean isIncrement(Expr.Apply apply) {
    return apply.function().equals("inc")
        && apply.arguments().size() == 1
        && convention.find(Role.INC, "" + apply.argument(0)).isPresent();
  }

  /** Any number or condition. */
  String spell(Expr expr) {
    if (!(expr instanceof Expr.Apply apply)) {
      return expr instanceof Expr.Num ? "" + expr : name("" + expr);
    } else if (isIncrement(apply)) {
      return Convention.increment("" + apply.argument(0));
    } else if (apply.function().equals("/")) {
      return joined(apply, this::bracketed, " / ", "1.0 * ", "");
    } else if (!isPlain(apply)) {
      throw new Diagnostic("an export cannot compute " + expr);
    } else if (apply.function().equals(Expr.NEGATE)) {
      return "-" + bracketed(apply.argument(0));
    }
    String operator = OPERATORS.get(apply.function());
    return operator != null
        ? joined(apply, this::bracketed, " " + operator + " ", "", "")
        : joined(
            apply, this::spell, ", ", (isWhole(expr) ? "" : "f") + apply.function() + "(", ")");
  }

  private static String joined(
      Expr.Apply apply, Function<Expr, String> each, String between, String before, String after) {
    return apply.arguments().stream().map(each).collect(joining(between, before, after));
  }

  private String bracketed(Expr expr) {
    return expr instanceof Expr.Apply apply && !apply.function().matches("min|max|inc")
        ? "(" + spell(expr) + ")"
        : spell(expr);
  }

  private String name(String name) {
    if (convention.find(Role.SIZE, name).isPresent() || convention.kind(name).equals("scalar")) {
      return name + "_";
    } else if (convention.locals().contains(name)) {
      return "value(" + name + "_)";
    } else if (name.equals("epsilon") || name.equals("tiny")) {
      return name + "(call)";
    }
    throw new Diagnostic(name + " is no size or scalar among the arguments");
  }
}
