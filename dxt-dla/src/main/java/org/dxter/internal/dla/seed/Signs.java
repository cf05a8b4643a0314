package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;

/**
 * The signs that a seed's formulas show. A formula is negative if each of its terms has a minus,
 * and a variable if its last value was. An operand counts as positive.
 */
final class Signs {
  private static final ImmutableSet<String> KEEP_SIGN =
      ImmutableSet.of(Expr.ADJOINT, "transpose", "conj", "full", "inv", "tril", "triu");

  private final Set<String> negative = new HashSet<>();

  void assign(Statement.Assign statement) {
    if (isNegative(statement.value())) {
      negative.addAll(statement.targets());
    } else {
      statement.targets().forEach(negative::remove);
    }
  }

  boolean isNegative(Expr formula) {
    if (!(formula instanceof Expr.Apply e)) {
      return negative.contains(formula.toString());
    }
    List<Boolean> parts = e.arguments().stream().map(this::isNegative).toList();
    return switch (e.function() + "/" + parts.size()) {
      case "negate/1" -> !parts.get(0);
      case "+/2" -> parts.get(0) && parts.get(1);
      case "-/2" -> parts.get(0) && !parts.get(1);
      case "*/2" -> parts.get(0) ^ parts.get(1);
      default -> KEEP_SIGN.contains(e.function()) && parts.contains(true);
    };
  }

  /** The negation of a negative formula, as one would write it. */
  Expr opposite(Expr formula) {
    if (!(formula instanceof Expr.Apply e)) {
      return new Expr.Apply(Expr.NEGATE, formula);
    }
    return switch (e.function()) {
      case Expr.NEGATE -> e.argument(0);
      case "-" -> new Expr.Apply("+", opposite(e.argument(0)), e.argument(1));
      default -> e.map(each -> isNegative(each) ? opposite(each) : each);
    };
  }
}
