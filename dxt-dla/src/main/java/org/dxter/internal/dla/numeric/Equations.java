package org.dxter.internal.dla.numeric;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;

/** Holds the results of an interface to its {@code ensures} clauses, by a scaled residual. */
final class Equations {
  private static final double TOLERANCE = 1e-12;

  /** A value, and what the rounding errors in it are proportional to. */
  private record Term(Value value, double scale) {}

  private final Operation operation;
  private final Evaluation evaluation;

  /** The operands are as they were before the call. */
  Equations(Operation operation, List<Value> operands, List<Dense> results, Execution execution) {
    this.operation = operation;
    Map<String, Value> named = new HashMap<>();
    for (int at = 0; at < operands.size(); at++) {
      String name = operation.operands().get(at).name();
      Value old = operands.get(at);
      int result = operation.overwrites().indexOf(at);
      named.put(old(name), old);
      named.put(name, result < 0 ? old : new Value(old.structure(), results.get(result)));
    }
    for (int at = operation.overwrites().size(); at < results.size(); at++) {
      List<String> targets = operation.meaning().orElseThrow().targets();
      named.put(
          targets.isEmpty() ? Contract.RESULT : targets.get(at), Value.general(results.get(at)));
    }
    evaluation = new Evaluation(operation.name(), named, execution, Evaluation.NO_OTHERS);
  }

  private static String old(String name) {
    return Contract.OLD + "(" + name + ")";
  }

  /** The first equation that does not hold, and by how much. */
  Optional<String> violation() {
    for (Expr equation : operation.contract().equations()) {
      Expr difference = spelled(new Expr.Apply("-", ((Expr.Apply) equation).arguments()), false);
      Term residual = Diagnostic.at(operation.location() + ": " + equation, () -> term(difference));
      double size = norm(residual.value());
      if (!(size <= TOLERANCE * residual.scale())) {
        return Optional.of(
            String.format(
                Locale.ROOT,
                "%s does not hold: its scaled residual is %.2g",
                equation,
                size / residual.scale()));
      }
    }
    return Optional.empty();
  }

  /** In an equation, a name is its whole matrix, whatever part of that is stored. */
  private Expr spelled(Expr expr, boolean old) {
    if (expr instanceof Expr.Apply e) {
      return e.function().equals(Contract.OLD) && e.arguments().size() == 1
          ? spelled(e.argument(0), true)
          : e.map(each -> spelled(each, old));
    }
    if (!(expr instanceof Expr.Name name)) {
      return expr;
    }
    boolean earlier = old && operation.position(name.text()) >= 0;
    return new Expr.Apply("full", earlier ? new Expr.Name(old(name.text())) : name);
  }

  private Term term(Expr expr) {
    if (!(expr instanceof Expr.Apply e && Set.of("+", "-", "*").contains(e.function()))) {
      Value value = evaluation.of(expr);
      return new Term(value, norm(value));
    }
    Term a = term(e.argument(0));
    Term b = term(e.argument(1));
    if (e.function().equals("*")) {
      return new Term(Evaluation.product(a.value(), b.value()), a.scale() * b.scale());
    }
    Value second = e.function().equals("-") ? Evaluation.negated(b.value()) : b.value();
    return new Term(Evaluation.sum(a.value(), second), a.scale() + b.scale());
  }

  private static double norm(Value value) {
    return Algebra.norm(value.expanded());
  }
}
