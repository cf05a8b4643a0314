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
 * profile keeps, and then a decision that the cost model gave. It prints as both C and C++.
 */
public record Dispatch(List<Kept> kept, Decision decision) {
  /** A winner that was measured, and the calls that it serves. */
  public record Kept(int winner, Map<Variable, Range<Double>> calls) {}

  /** The calls that a target's routines tell apart. */
  public interface Calls {
    List<Quantity> quantities(Generated routine);

    List<Sample> samples(Routine routine);

    Map<Variable, Range<Double>> servedBy(Generated kept);
  }

  public static Dispatch of(Routine routine, Calls calls) {
    List<Generated> winners = routine.winners();
    return new Dispatch(
        IntStream.range(0, winners.size())
            .filter(i -> winners.get(i).choice().isPresent())
            .mapToObj(i -> new Kept(i, calls.servedBy(winners.get(i))))
            .toList(),
        winners.size() == 1
            ? new Decision.Leaf(0)
            : Decision.derive(
                winners.stream().map(winner -> winner.best().graph()).toList(),
                calls.quantities(routine.first()),
                calls.samples(routine)));
  }

  /** The variables that the choice depends on, the sizes first. */
  public List<Variable> variables() {
    return Stream.concat(
            kept.stream().flatMap(each -> each.calls().keySet().stream()), decision.variables())
        .distinct()
        .sorted(Comparator.comparing((Variable v) -> !v.isSize()).thenComparing(Variable::name))
        .toList();
  }

  /**
   * A function of the variables that returns the winner's number, from 1.
   *
   * @param qualifier what its definition starts with, such as {@code static}
   */
  public Listing definition(String qualifier, String function) {
    Names scope = new Names(function);
    Map<Variable, String> names = Maps.toMap(variables(), each -> scope.local(each.label()));
    String parameters =
        names.values().stream().map(name -> "double " + name).collect(joining(", "));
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

  /** Prints a call of that function, given its result's declaration and each variable's value. */
  public void call(String result, String function, Function<Variable, String> values, Listing out) {
    out.line(result + " = " + function + "(");
    out.line(variables().stream().map(values).collect(joining(", ", "    ", ");")));
  }

  private static List<String> tests(String name, Range<Double> range) {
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
    if (!(decision instanceof Decision.Test test)) {
      out.line(result(decision));
      return;
    }
    Quantity quantity = test.quantity();
    String condition =
        "if (%s %%s %s%s)"
            .formatted(
                names.get(quantity.variable()),
                new Expr.Num(quantity.edges().get(test.edge())),
                quantity.unit().map(unit -> " * " + names.get(unit)).orElse(""));
    // The shorter side is nested, and the longer goes on after it.
    boolean within = test.within().variables().count() <= test.beyond().variables().count();
    Decision shorter = within ? test.within() : test.beyond();
    String opening = condition.formatted(within ? "<=" : ">");
    if (shorter instanceof Decision.Leaf) {
      out.line(opening + " " + result(shorter));
    } else {
      out.open(opening);
      print(shorter, names, out);
      out.close();
    }
    print(within ? test.beyond() : test.within(), names, out);
  }

  private static String result(Decision leaf) {
    return "return " + (leaf.winner(Map.of()) + 1) + ";";
  }
}
