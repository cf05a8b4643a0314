package org.dxter.internal.codegen.dispatch;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.BoundType;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.Quantity.Variable;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.core.syntax.Expr;

/**
 * How a library's routine picks a winner at run time, on any target: first the choices that a
 * profile keeps, and then a decision by the cost model. It prints as C, unless it compares costs.
 */
public record Dispatch(List<Kept> kept, Decision decision) {
  /** A winner that was measured, and the calls that it serves. */
  public record Kept(int winner, Map<Variable, Range<Double>> calls) {}

  /** The calls that a target's routines tell apart. */
  public interface Calls {
    /** The decision among two or more winners. */
    Decision decision(Routine routine);

    Map<Variable, Range<Double>> servedBy(Generated kept);
  }

  public static Dispatch of(Routine routine, Calls calls) {
    List<Generated> winners = routine.winners();
    return new Dispatch(
        IntStream.range(0, winners.size())
            .filter(i -> winners.get(i).choice().isPresent())
            .mapToObj(i -> new Kept(i, calls.servedBy(winners.get(i))))
            .toList(),
        winners.size() == 1 ? new Decision.Leaf(0) : calls.decision(routine));
  }

  /** The variables that the choice depends on, the sizes first. */
  public List<Variable> variables() {
    return Stream.concat(
            kept.stream().flatMap(each -> each.calls().keySet().stream()), decision.variables())
        .distinct()
        .sorted(Comparator.comparing((Variable v) -> !v.isSize()).thenComparing(Variable::name))
        .toList();
  }

  /** Whether the function takes a model, which then holds all the parameters. */
  private boolean takesModel() {
    return decision instanceof Decision.Cheapest;
  }

  /** Lists the function's parameters or arguments. */
  private String passed(String model, Function<Variable, String> text) {
    return Stream.concat(
            Stream.of(model).filter(each -> takesModel()),
            variables().stream().filter(each -> !isInModel(each)).map(text))
        .collect(joining(", "));
  }

  private boolean isInModel(Variable variable) {
    return takesModel() && !variable.isSize();
  }

  /**
   * A function of the variables that returns the winner's number, from 1.
   *
   * @param qualifier what its definition starts with, such as {@code static}
   */
  public Listing definition(String qualifier, String function) {
    Names scope = new Names(function + " Model " + ModelPrinter.NAME);
    Map<Variable, String> names =
        Maps.toMap(
            variables(),
            each ->
                isInModel(each)
                    ? ModelPrinter.NAME + "." + each.name()
                    : scope.local(each.label()));
    String parameters = passed(ModelPrinter.PARAMETER, each -> "double " + names.get(each));
    Listing out = new Listing(0);
    out.line("// The number of the winner that suits a call.");
    out.open("%s int %s(%s)".formatted(qualifier, function, names.isEmpty() ? "void" : parameters));
    for (Kept each : kept) {
      List<String> tests = new ArrayList<>();
      names.forEach(
          (variable, name) ->
              tests.addAll(tests(name, each.calls().getOrDefault(variable, Range.all()))));
      out.line("if (" + String.join(" && ", tests) + ")");
      out.line("  return " + (each.winner() + 1) + ";  // as measured");
    }
    print(decision, names, out);
    out.close();
    return out;
  }

  /**
   * Prints a call of that function, given its result's declaration and each variable's value. A
   * model must be in the variable {@code model}.
   */
  public void call(String result, String function, Function<Variable, String> values, Listing out) {
    out.line(result + " = " + function + "(");
    out.line("    " + passed(ModelPrinter.NAME, values) + ");");
  }

  private static List<String> tests(String name, Range<Double> range) {
    if (range.hasLowerBound() && range.equals(Range.singleton(range.lowerEndpoint()))) {
      return List.of(name + " == " + new Expr.Num(range.lowerEndpoint()));
    }
    List<String> tests = new ArrayList<>();
    if (range.hasLowerBound()) {
      String above = range.lowerBoundType() == BoundType.OPEN ? " > " : " >= ";
      tests.add(name + above + new Expr.Num(range.lowerEndpoint()));
    }
    if (range.hasUpperBound()) {
      String below = range.upperBoundType() == BoundType.OPEN ? " < " : " <= ";
      tests.add(name + below + new Expr.Num(range.upperEndpoint()));
    }
    return tests;
  }

  private static void print(Decision decision, Map<Variable, String> names, Listing out) {
    if (decision instanceof Decision.Leaf leaf) {
      out.line(result(leaf));
    } else if (decision instanceof Decision.Cheapest cheapest) {
      String arguments =
          Stream.concat(Stream.of(ModelPrinter.NAME), cheapest.sizes().stream().map(names::get))
              .collect(joining(", ", "(", ")"));
      List<String> costs = cheapest.costs().stream().map(cost -> cost + arguments).toList();
      out.line("return dxt_cost::cheapest({" + String.join(", ", costs) + "});");
    } else {
      branch((Decision.Test) decision, names, out);
    }
  }

  private static void branch(Decision.Test test, Map<Variable, String> names, Listing out) {
    Quantity quantity = test.quantity();
    // The shorter side is nested, and the longer goes on after it.
    boolean within = test.within().variables().count() <= test.beyond().variables().count();
    Decision shorter = within ? test.within() : test.beyond();
    String opening =
        "if (%s %s %s)"
            .formatted(
                names.get(quantity.variable()),
                within ? "<=" : ">",
                new Expr.Num(quantity.edges().get(test.edge())));
    if (shorter instanceof Decision.Leaf leaf) {
      out.line(opening + " " + result(leaf));
    } else {
      out.open(opening);
      print(shorter, names, out);
      out.close();
    }
    print(within ? test.beyond() : test.within(), names, out);
  }

  private static String result(Decision.Leaf leaf) {
    return "return " + (leaf.winner() + 1) + ";";
  }
}
