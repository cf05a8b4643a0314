package org.dxter.internal.elemental;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Formula;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;

/**
 * Prints the cost model as C++, so that a library can compare its winners at the sizes and on the
 * grid of each call. Parameters become fields of {@code Machine}, and definitions its methods.
 */
final class ModelPrinter {
  /** What {@code dxter_model.hpp} itself sets or declares. */
  private static final ImmutableList<String> REQUIRED = ImmutableList.of("r", "c", "nb", "complex");

  private static final String RESERVED = "Machine Model model cost sweep ceiling";

  private final Names members = new Names(RESERVED);
  private final Map<String, String> named = new HashMap<>();
  private final Listing fields = new Listing(1);
  private final Listing methods = new Listing(1);

  ModelPrinter(KnowledgeBase knowledge) {
    for (String name : REQUIRED) {
      named.put(name, name);
      members.global(name);
      fields.line("double " + name + " = " + knowledge.parameter(name) + ";");
    }
  }

  /** The members that the costs printed so far have used. */
  String members() {
    return fields + "\n" + methods;
  }

  /** A function of the model and the seed's sizes. */
  Listing cost(Program program, Typing typing, String function) {
    Names names = new Names(RESERVED);
    Map<Size, String> sizes = new LinkedHashMap<>();
    program.sizes().forEach(name -> sizes.put(new Size.Symbol(name), names.local(name)));
    List<String> parameters = List.copyOf(sizes.values());
    Listing body = new Listing(1);
    sum(program.graph(), typing, sizes, names, body);
    Listing out = new Listing(0);
    out.open(
        "inline double %s(%s)"
            .formatted(
                function,
                Stream.concat(
                        Stream.of(parameter("const Model&", "model", body)),
                        parameters.stream().map(name -> parameter("double", name, body)))
                    .collect(joining(", "))));
    out.append(body);
    out.close();
    return out;
  }

  /** A parameter that nothing reads has no name, or the compiler would warn. */
  private static String parameter(String type, String name, Listing body) {
    return body.mentions(name) ? type + " " + name : type;
  }

  private void sum(Graph graph, Typing typing, Map<Size, String> sizes, Names names, Listing out) {
    out.line("double cost = 0;");
    for (Node step : Schedule.of(graph)) {
      if (step instanceof Loop loop) {
        sweep(loop, typing, sizes, names, out);
      } else if (step instanceof Call call) {
        Typing.Signature signature = new Typing.Signature(call.operation(), call.operandTypes());
        List<String> variables = Typing.sizes(signature).stream().map(sizes::get).toList();
        out.line("// " + call.operation());
        for (Formula term : terms(typing.cost(signature))) {
          out.line("cost += " + code(term, variables, "model.") + ";");
        }
      }
    }
    out.line("return cost;");
  }

  private void sweep(Loop loop, Typing typing, Map<Size, String> outer, Names names, Listing out) {
    Map<Size, String> sizes = new HashMap<>(outer);
    String over = "1, 1";
    String parts = names.local("part");
    if (loop.header().range().isPresent()) {
      Size.Range range = loop.header().range().get();
      IntStream.range(0, 3).forEach(i -> sizes.put(new Size.Part(range, i), parts + "[" + i + "]"));
      Formula block = typing.evaluator().formula(new Expr.Name(range.block().name()), Map.of());
      over = outer.get(range.extent()) + ", " + code(block, List.of(), "model.");
    }
    out.open(
        "cost += model.sweep(%s, [&]([[maybe_unused]] const double* %s)".formatted(over, parts));
    sum(loop.body(), typing, sizes, names, out);
    out.close(");");
  }

  private static List<Formula> terms(Formula formula) {
    return formula instanceof Formula.BuiltIn sum && sum.function().equals("+")
        ? sum.arguments().stream().flatMap(each -> terms(each).stream()).toList()
        : List.of(formula);
  }

  private String code(Formula formula, List<String> variables, String model) {
    if (formula instanceof Formula.Constant constant) {
      return Double.toString(constant.value());
    } else if (formula instanceof Formula.Variable variable) {
      return variables.get(variable.position());
    } else if (formula instanceof Formula.Use use) {
      String call = model + member(use.function());
      return isField(use.function()) ? call : call + list(use.arguments(), variables, model);
    }
    Formula.BuiltIn builtIn = (Formula.BuiltIn) formula;
    List<Formula> arguments = builtIn.arguments();
    IntFunction<String> operand = i -> operand(arguments.get(i), variables, model);
    return switch (builtIn.function()) {
      case "ceil" -> "ceiling" + list(arguments, variables, model);
      case "log2" -> "std::log2" + list(arguments, variables, model);
      case "min", "max" -> "std::f" + builtIn.function() + list(arguments, variables, model);
      case Expr.NEGATE -> "-" + operand.apply(0);
      case "not" -> "!" + operand.apply(0);
      case "if" -> operand.apply(0) + " ? " + operand.apply(1) + " : " + operand.apply(2);
      default -> operand.apply(0) + " " + builtIn.function() + " " + operand.apply(1);
    };
  }

  private String operand(Formula formula, List<String> variables, String model) {
    String code = code(formula, variables, model);
    boolean operator =
        formula instanceof Formula.BuiltIn builtIn
            && !Set.of("ceil", "log2", "min", "max").contains(builtIn.function());
    return operator ? "(" + code + ")" : code;
  }

  private String list(List<Formula> arguments, List<String> variables, String model) {
    return arguments.stream().map(a -> code(a, variables, model)).collect(joining(", ", "(", ")"));
  }

  private static boolean isField(Formula.Function function) {
    return REQUIRED.contains(function.name())
        || (function.parameters().isEmpty() && function.body() instanceof Formula.Constant);
  }

  /** The name of a function's member, which is declared on first use. */
  private String member(Formula.Function function) {
    String known = named.get(function.name());
    if (known != null) {
      return known;
    }
    String name = members.global(function.name());
    named.put(function.name(), name);
    // The underscore keeps an argument from hiding a member.
    List<String> parameters = function.parameters().stream().map(each -> each + "_").toList();
    String body = code(function.body(), parameters, "");
    if (isField(function)) {
      fields.line("double " + name + " = " + body + ";");
    } else {
      Listing result = new Listing(2);
      result.line("return " + body + ";");
      methods.open(
          parameters.stream()
              .map(each -> parameter("double", each, result))
              .collect(joining(", ", "double " + name + "(", ") const")));
      methods.append(result);
      methods.close();
    }
    return name;
  }
}
