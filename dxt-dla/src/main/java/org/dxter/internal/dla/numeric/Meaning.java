package org.dxter.internal.dla.numeric;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * Executes an operation on the entries that one process holds.
 *
 * @param builtIns gives a value to the target's own functions
 */
public record Meaning(
    Call call, List<Dense> operands, Execution execution, Function<Expr.Apply, Dense> builtIns) {
  /** A meaning with no functions beyond linear algebra. */
  public Meaning(Call call, List<Dense> operands, Execution execution) {
    this(call, operands, execution, Evaluation.NO_OTHERS);
  }

  /** The value of a view. */
  public static Dense view(Call view, List<Dense> inputs) {
    Dense first = inputs.get(0);
    return switch (view.operation().name()) {
      case Expr.NEGATE -> Algebra.scaled(Complex.ONE.negate(), first);
      case "conj" -> first.view(Expr.ADJOINT);
      case "times" -> Algebra.product(first, inputs.get(1));
      default -> first.view(view.operation().name());
    };
  }

  /** Leaves the results in their storage. */
  public void into(List<Dense> targets) {
    store(values(), targets);
  }

  /** An update touches only the entries that are stored. */
  void store(List<Dense> values, List<Dense> targets) {
    if (values.size() < call.results().size()) {
      throw new Diagnostic("the meaning of " + call.operation().name() + " gives too few results");
    }
    for (int k = 0; k < targets.size(); k++) {
      Dense target = targets.get(k);
      boolean updates = k < call.operation().overwrites().size();
      (updates ? execution.value(call.results().get(k).type(), target) : Value.general(target))
          .assign(values.get(k));
    }
  }

  /** The results, in storage of their own. */
  public List<Dense> values() {
    Operation operation = call.operation();
    if (call.isArithmetic()) {
      return List.of(Dense.scalar(number(operation.meaning().orElseThrow().value())));
    }
    List<Value> values = execution.values(call, operands);
    if (operation.contract().defines()) {
      return execution.results(operation, values);
    } else if (call.isTemporary()) {
      return List.of(Operands.of(operation, values).unset());
    }
    Statement.Assign meaning = operation.meaning().orElseThrow();
    Evaluation evaluation = evaluation(values);
    return Diagnostic.at(meaning.location(), () -> evaluation.all(meaning.value())).stream()
        .map(Dense::copy)
        .toList();
  }

  /** The value of some arithmetic on the operands. */
  Complex number(Expr arithmetic) {
    return Scalars.value(
        arithmetic,
        name -> {
          int at = call.operation().position(name);
          return execution.value(call.inputs().get(at).type(), operands.get(at)).number(name);
        });
  }

  private Evaluation evaluation(List<Value> values) {
    Map<String, Value> named = new HashMap<>();
    Iterator<Value> next = values.iterator();
    call.operation().operands().forEach(operand -> named.put(operand.name(), next.next()));
    return new Evaluation(call.operation().name(), named, execution, builtIns);
  }
}
