package org.dxter.internal.codegen.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Formula;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Operand;

/** Prints what {@link Costs} gives a winner, as a C++ function of the model and the sizes. */
public final class CostPrinter {
  /**
   * What is known inside some loops.
   *
   * @param remaining how much of its extent the innermost one has yet to do
   * @param weight the factors by which a cost counts here, each with its sign of multiplication
   */
  private record Nest(Map<Size, String> sizes, String remaining, double groups, String weight) {
    String of(Size size) {
      return sizes.containsKey(size) ? sizes.get(size) : expression(size);
    }

    private String expression(Size size) {
      List<String> operands = Lists.transform(size.operands(), this::expression);
      if (size.constant().isPresent()) {
        return size.constant().getAsInt() + ".0";
      } else if (size instanceof Size.Min) {
        return "std::fmin(" + String.join(", ", operands) + ")";
      } else if (size instanceof Size.Excess) {
        return "std::fdim(" + String.join(", ", operands) + ")";
      } else if (size instanceof Size.Sum) {
        return operands.isEmpty() ? "0.0" : "(" + String.join(" + ", operands) + ")";
      }
      return requireNonNull(sizes.get(size));
    }

    Nest times(String factor) {
      return new Nest(sizes, remaining, groups, weight + factor + " * ");
    }

    /** The inside of a function that knows more sizes. Its caller applies the weight. */
    Nest within(List<? extends Size> more, List<String> values, String left) {
      Map<Size, String> all = new HashMap<>(sizes);
      IntStream.range(0, more.size()).forEach(i -> all.put(more.get(i), values.get(i)));
      return new Nest(all, left, groups, "");
    }
  }

  private final ModelPrinter model;
  private final Typing typing;
  private final Names names = new Names("Model cost " + ModelPrinter.NAME);
  private final Listing out = new Listing(1);

  private CostPrinter(ModelPrinter model, Typing typing) {
    this.model = model;
    this.typing = typing;
  }

  /** The sizes that a winner's function takes after the model. */
  public static List<String> sizes(Generated winner) {
    return winner.seed().sizes().stream()
        .filter(name -> Operand.Spec.constant(name).isEmpty())
        .toList();
  }

  /** A kept choice is priced at the block size that it runs with. */
  public static Listing definition(Generated winner, ModelPrinter model, String function) {
    CostPrinter printer = new CostPrinter(model, winner.knowledge().typing());
    Listing body = printer.out;
    List<String> sizes = sizes(winner).stream().map(printer.names::local).toList();
    Nest top =
        new Nest(Map.of(), "0.0", 1, "")
            .within(Lists.transform(sizes(winner), Size.Symbol::new), sizes, "0.0");
    winner.choice().ifPresent(kept -> body.line(model.fix(kept.block())));
    printer.total(top, winner.best().graph());
    String first =
        winner.choice().isPresent() ? "Model " + ModelPrinter.NAME : ModelPrinter.PARAMETER;
    Listing out = new Listing(0);
    out.open(
        "inline double %s(%s)"
            .formatted(
                function,
                parameters(
                    body.mentions(ModelPrinter.NAME) ? first : "const Model&", sizes, body)));
    out.append(body);
    out.close();
    return out;
  }

  private static String parameters(String first, List<String> sizes, Listing body) {
    return sizes.isEmpty() ? first : first + ", " + ModelPrinter.numbers(sizes, body);
  }

  private void total(Nest nest, Graph graph) {
    out.line("double cost = 0;");
    add(nest, graph);
    out.line("return cost;");
  }

  private void add(Nest nest, Graph graph) {
    for (Node step : Schedule.of(graph)) {
      if (step instanceof Loop loop) {
        add(loop.header().mode().map(mode -> enter(nest, mode, loop)).orElse(nest), loop);
      } else if (step instanceof Call call && !call.isRecursive() && !call.isTemporary()) {
        Typing.Signature signature = new Typing.Signature(call.operation(), call.operandTypes());
        out.line("// " + call.operation());
        add(
            nest,
            typing.cost(signature, nest.groups()),
            Lists.transform(Typing.sizes(signature), nest::of));
      }
    }
  }

  /** Each term gets a line. */
  private void add(Nest nest, Formula cost, List<String> variables) {
    if (cost instanceof Formula.BuiltIn sum && sum.function().equals("+")) {
      sum.arguments().forEach(term -> add(nest, term, variables));
    } else if (!cost.equals(new Formula.Constant(0))) {
      String term = model.code(cost, variables);
      out.line(
          "cost += " + (nest.weight().isEmpty() ? term : nest.weight() + "(" + term + ")") + ";");
    }
  }

  /** Adds what a loop's mode costs, and takes its share of the body. */
  private Nest enter(Nest outer, Declaration.Mode mode, Loop loop) {
    Map<String, Object> scope = Formula.variables(List.of("extent", "remaining"));
    scope.put(Typing.GROUPS, new Formula.Constant(outer.groups()));
    String extent = loop.header().range().map(range -> outer.of(range.extent())).orElse("1.0");
    List<String> values = List.of(extent, outer.remaining());
    add(outer, typing.evaluator().formula(mode.cost(), scope), values);
    Formula share = typing.evaluator().formula(mode.share(), scope);
    double among =
        mode.among()
            .map(count -> typing.evaluator().formula(count, scope).at())
            .orElse(Double.POSITIVE_INFINITY);
    Nest inner = new Nest(outer.sizes(), outer.remaining(), outer.groups() * among, outer.weight());
    return share.equals(new Formula.Constant(1))
        ? inner
        : inner.times("(" + model.code(share, values) + ")");
  }

  private void add(Nest nest, Loop loop) {
    Optional<Size.Range> range = loop.header().range();
    Entry entry = loop.header().entry();
    if (range.isPresent() && (range.get().cut() || entry instanceof Entry.At)) {
      total(open(nest, "iteration", range.get(), cut(nest, range.get(), entry)), loop.body());
      out.close(");");
    } else if (entry instanceof Entry.Base base && !base.first()) {
      String large = nest.of(base.range().extent()) + " > " + model.code(base.range().block());
      add(nest.times("(" + large + ")"), loop.body());
    } else if (range.isPresent()) {
      String sum = Ascii.toLowerCase(range.get().control().name());
      total(open(nest, sum, range.get()), loop.body());
      out.close(");");
    } else if (entry instanceof Entry.Base base) {
      total(open(nest, "base", base.range()), loop.body());
      out.close(");");
    } else if (entry instanceof Entry.Procedure procedure) {
      recursion(nest, procedure, loop.body());
    } else {
      boolean unexpected = entry instanceof Entry.Arm arm && !arm.first();
      double share = unexpected ? Costs.UNEXPECTED : loop.runs();
      add(share == 1 ? nest : nest.times("" + share), loop.body());
    }
  }

  /** What lies before a cut's block, and within it. */
  private String cut(Nest nest, Size.Range range, Entry entry) {
    String extent = nest.of(range.extent());
    if (entry instanceof Entry.At) {
      return "(%s - 1) / 2, %s".formatted(extent, model.code(range.block()));
    }
    if (!(entry instanceof Entry.Pace pace)) {
      return "0.0, " + extent;
    }
    String scale = extent + " / " + nest.of(pace.leader().extent()) + " * ";
    return Stream.of(pace.opposed() ? 2 : 0, 1)
        .map(index -> scale + nest.of(new Size.Part(pace.leader(), index)))
        .collect(joining(", "));
  }

  private Nest open(Nest outer, String sum, Size.Range range) {
    return open(outer, sum, range, model.code(range.block()));
  }

  /** Starts a call of one of the sums in the model's header, up to the body of its lambda. */
  private Nest open(Nest outer, String sum, Size.Range range, String block) {
    String part = names.local("part");
    out.open(
        "cost += %sdxt_cost::%s(%s, %s, [&]([[maybe_unused]] const double* %s)"
            .formatted(outer.weight(), sum, outer.of(range.extent()), block, part));
    List<Integer> indices = List.of(0, 1, 2);
    return outer.within(
        Lists.transform(indices, i -> new Size.Part(range, i)),
        Lists.transform(indices, i -> part + "[" + i + "]"),
        part + "[2]");
  }

  /** A lambda can call itself only if it is passed to itself. */
  private void recursion(Nest outer, Entry.Procedure procedure, Graph body) {
    String function = names.local("procedure");
    String self = names.local("self");
    List<String> sizes = procedure.sizes().stream().map(size -> names.local(size.name())).toList();
    out.open(
        "const auto %s = [&](const auto& %s%s) -> double"
            .formatted(
                function,
                self,
                sizes.stream()
                    .map(size -> ", [[maybe_unused]] double " + size)
                    .collect(joining())));
    Nest inner = outer.within(procedure.sizes(), sizes, outer.remaining());
    out.line("double cost = 0;");
    add(inner, body);
    Nest halves = open(inner, "halve", procedure.halves());
    List<String> calls = Lists.transform(procedure.calls(), each -> call(self, each, halves));
    out.line("return " + (calls.isEmpty() ? "0.0" : String.join(" + ", calls)) + ";");
    out.close(");");
    out.line("return cost;");
    out.close(";");
    List<Size> first = Lists.transform(procedure.sizes(), Size.Argument::first);
    out.line("cost += " + outer.weight() + call(function, first, outer) + ";");
  }

  private static String call(String function, List<Size> arguments, Nest nest) {
    return Stream.concat(Stream.of(function), arguments.stream().map(nest::of))
        .collect(joining(", ", function + "(", ")"));
  }
}
