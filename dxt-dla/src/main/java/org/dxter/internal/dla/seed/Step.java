package org.dxter.internal.dla.seed;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Sum;

/**
 * A statement of a seed's mapping.
 *
 * @param operation the interface that it calls, if it calls one
 * @param body the steps of a loop
 * @param written whether it is a statement of the seed as it stands
 */
record Step(
    Statement statement,
    Optional<Operation> operation,
    double flops,
    List<Step> body,
    boolean written) {
  /** Wraps the update of a cleared variable, which {@link Coalescing} may do without. */
  static final String COPY = "copy";

  Step(Statement statement, double flops) {
    this(statement, Optional.empty(), flops, List.of(), false);
  }

  /** The update that it is on a cleared variable, if it is a copy. */
  Optional<Expr.Apply> copied() {
    return !written
            && statement instanceof Statement.Assign assign
            && assign.value() instanceof Expr.Apply copy
            && copy.function().equals(COPY)
        ? Optional.of((Expr.Apply) copy.argument(0))
        : Optional.empty();
  }

  /** What it does, with some names for its variables. Nothing, for a copy onto itself. */
  Stream<Step> renamed(UnaryOperator<String> names) {
    if (statement instanceof Statement.Repeat) {
      List<Step> steps = body.stream().flatMap(each -> each.renamed(names)).toList();
      return Stream.of(new Step(statement, operation, flops, steps, written));
    }
    if (!(statement instanceof Statement.Assign assign)) {
      return Stream.of(this);
    }
    Expr value =
        assign
            .value()
            .substitute(
                Maps.toMap(assign.value().names(), name -> new Expr.Name(names.apply(name))));
    Statement.Assign renamed =
        new Statement.Assign(
            assign.targets().stream().map(names).toList(),
            value,
            assign.layer(),
            assign.location());
    Step step = new Step(renamed, operation, flops, body, written);
    Optional<Expr.Apply> own =
        step.copied().filter(copy -> copy.argument(1).equals(copy.argument(2)));
    if (own.isEmpty()) {
      return Stream.of(step);
    }
    Expr alpha = own.get().argument(0);
    return Stream.of(
            new Step(
                renamed.with(new Expr.Apply("scale", alpha, own.get().argument(2))), flops / 2))
        .filter(any -> !alpha.equals(Coefficients.ONE));
  }

  /** As a program has it. */
  Stream<Statement> statements() {
    if (statement instanceof Statement.Repeat loop) {
      List<Statement> inner = body.stream().flatMap(Step::statements).toList();
      return Stream.of(new Statement.Repeat(loop.counter(), loop.test(), inner, loop.location()));
    } else if (copied().isEmpty()) {
      return Stream.of(statement);
    }
    Statement.Assign assign = (Statement.Assign) statement;
    Expr.Apply update = copied().get();
    return Stream.of(
        assign.with(new Expr.Apply("scale", Coefficients.ZERO, update.argument(2))),
        assign.with(update));
  }

  /** As an explanation has it. */
  Stream<Mapping.Line> lines(int depth) {
    if (statement instanceof Statement.Repeat loop) {
      List<Mapping.Line> inner = body.stream().flatMap(each -> each.lines(depth + 1)).toList();
      double once =
          inner.stream()
              .filter(line -> line.depth() == depth + 1)
              .mapToDouble(Mapping.Line::flops)
              .sum();
      String head =
          "while "
              + loop.test().orElseThrow()
              + ", counted "
              + new Expr.Num(loop.times())
              + " times";
      return Stream.concat(
          Stream.of(new Mapping.Line(depth, "repeat", head, loop.times() * once)), inner.stream());
    } else if (statement instanceof Statement.Arithmetic arithmetic) {
      return Stream.of(new Mapping.Line(depth, "arithmetic", "" + arithmetic.assign(), 0));
    }
    Statement.Assign assign = (Statement.Assign) statement;
    if (operation.isEmpty()) {
      Expr.Apply scale = (Expr.Apply) assign.value();
      Expr scaled = new Expr.Apply("*", Coefficients.spelled(scale.argument(0)), scale.argument(1));
      return Stream.of(new Mapping.Line(depth, scale.function(), "" + assign.with(scaled), flops));
    }
    String name = copied().isPresent() ? COPY : operation.get().name();
    return Stream.of(
        new Mapping.Line(
            depth,
            name,
            operation
                .filter(any -> !written)
                .map(each -> String.join(", ", assign.targets()) + " := " + meaning(each, assign))
                .orElse("" + assign),
            flops));
  }

  private String meaning(Operation called, Statement.Assign assign) {
    Expr.Apply call = copied().orElse((Expr.Apply) assign.value());
    Map<String, Expr> arguments = new HashMap<>();
    Set<String> scalars = new HashSet<>();
    for (Operand operand : called.operands()) {
      Expr argument = call.argument(arguments.size());
      arguments.put(operand.name(), Coefficients.spelled(argument));
      scalars.addAll(operand.type().sizes().isEmpty() ? argument.names() : List.of());
    }
    Expr meaning = called.meaning().orElseThrow().value().substitute(arguments);
    List<Sum.Term> terms = Sum.of(meaning, scalars::contains).withoutZeros().terms();
    return ""
        + new Sum(
            copied().isPresent() && terms.size() > 1 ? terms.subList(1, terms.size()) : terms);
  }
}
