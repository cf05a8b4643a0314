package org.dxter.internal.c.calls;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/** Prints a graph of library calls by filling in their templates. All matrices are row-major. */
record CallPrinter(Mapping mapping, CType.Real type, Listing out) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\w+)(?:\\((\\w+)\\))?");

  /** A matrix's address and leading dimension, or a scalar's value. */
  record Value(String text, String ld) {}

  /** What the parameters and the sizes of a graph stand for. */
  record Scope(Function<Node.Parameter, Value> values, Map<Size, String> sizes, int depth) {
    String size(Size size) {
      return size.equals(Size.Symbol.ONE) ? "1" : requireNonNull(sizes.get(size));
    }

    Value of(Node node) {
      return values.apply(Mapping.home(node));
    }
  }

  /** Prints the calls of a seed. Functions place each operand, and each temporary by its size. */
  void print(
      BoundSeed seed,
      Function<BoundSeed.Operand, Value> operands,
      BiFunction<Poly, Poly, Value> temporaries) {
    Mapping.Calls calls = mapping.calls(seed);
    Map<Size, String> sizes = new HashMap<>();
    seed.sizes().forEach((name, length) -> sizes.put(new Size.Symbol(name), length.toString()));
    Map<String, Node.Parameter> parameters = calls.program().variables();
    Map<Node.Parameter, Value> values = new HashMap<>();
    seed.scalars()
        .forEach(
            (name, value) -> values.put(parameters.get(name), new Value(value.bracketed(), "")));
    seed.operands().forEach(each -> values.put(parameters.get(each.name()), operands.apply(each)));
    for (Node.Parameter each : calls.program().temporaries().values()) {
      List<Poly> shape =
          Lists.transform(
              each.type().sizes(), size -> seed.sizes().getOrDefault("" + size, Poly.ONE));
      values.put(each, temporaries.apply(shape.get(0), shape.get(1)));
    }
    print(
        calls.solution().graph(),
        new Scope(parameter -> requireNonNull(values.get(parameter)), sizes, 0));
  }

  private void print(Graph graph, Scope scope) {
    for (Node step : Schedule.of(graph)) {
      if (step instanceof Loop loop) {
        sweep(loop, scope);
      } else {
        code((Call) step).stream()
            .filter(line -> !line.isEmpty())
            .map(
                line ->
                    PLACEHOLDER
                        .matcher(line)
                        .replaceAll(
                            each -> Matcher.quoteReplacement(fill(each, (Call) step, scope))))
            .forEach(line -> out.line(line.replace("*&", "").replace("= 1 * ", "= ")));
      }
    }
  }

  private List<String> code(Call call) {
    Typing typing = mapping.knowledge.typing();
    return call.operation().code().stream()
        .filter(
            code ->
                code.condition().stream()
                    .allMatch(when -> typing.evaluator().holds(when, typing.scope(call))))
        .findFirst()
        .orElseThrow(
            () -> new Diagnostic(call.operation().location(), "no 'code' clause fits " + call))
        .lines();
  }

  private void sweep(Loop loop, Scope outer) {
    Size.Range range =
        loop.header()
            .range()
            .filter(each -> !each.peeled())
            .orElseThrow(
                () ->
                    new Declined(
                        "rule "
                            + loop.header().rule()
                            + " makes a block that is no sweep, which lift cannot print"));
    String done = "dxt_done" + outer.depth();
    String block = "dxt_block" + outer.depth();
    String extent = outer.size(range.extent());
    long most = (long) range.block().value();
    out.open("for (long %s = 0; %s < %s; %s += %d)".formatted(done, done, extent, done, most));
    out.line("const long %s = DXT_MIN(%d, %s - %s);".formatted(block, most, extent, done));
    Map<Size, String> sizes = new HashMap<>(outer.sizes());
    List<String> parts = List.of(done, block, "(%s - %s - %s)".formatted(extent, done, block));
    List<String> lengths = loop.header().backward() ? Lists.reverse(parts) : parts;
    IntStream.range(0, 3).forEach(at -> sizes.put(new Size.Part(range, at), lengths.get(at)));
    List<String> starts = List.of("", lengths.get(0), "(" + lengths.get(0) + " + " + block + ")");
    Map<Node.Parameter, Value> values = new HashMap<>();
    for (Node.Parameter each : loop.body().nodes(Node.Parameter.class)) {
      Value value = block(loop, each, starts, outer);
      String name =
          "dxt_%s%d_%s".formatted((char) ('a' + outer.depth()), each.index(), each.part());
      if (!each.part().isEmpty()) {
        boolean written = loop.written().stream().anyMatch(part -> part.index() == each.index());
        out.line(
            "%s%s *const %s = %s;".formatted(written ? "" : "const ", type, name, value.text()));
      }
      values.put(each, each.part().isEmpty() ? value : new Value(name, value.ld()));
    }
    print(
        loop.body(), new Scope(each -> requireNonNull(values.get(each)), sizes, outer.depth() + 1));
    out.close();
  }

  private Value block(Loop loop, Node.Parameter parameter, List<String> starts, Scope outer) {
    Node input = loop.inputs().get(parameter.index());
    if (Matrices.isScalar(input.type())) {
      return new Value(scalar(input, outer), "");
    }
    Value whole = outer.of(input);
    StringBuilder address = new StringBuilder(whole.text());
    for (int at = 0; at < parameter.part().length(); at++) {
      String start = starts.get(parameter.part().charAt(at) - '0');
      boolean down =
          (loop.header().axes().get(parameter.index()).get(at) == 0) != isTransposed(input);
      address.append(start.isEmpty() ? "" : " + " + start + (down ? " * " + whole.ld() : ""));
    }
    return new Value(address.toString(), whole.ld());
  }

  private static boolean isTransposed(Node value) {
    return Transposition.of(value.type()).transposes();
  }

  private String fill(MatchResult placeholder, Call call, Scope scope) {
    String name = placeholder.group(1);
    String argument = placeholder.group(2);
    int position = call.operation().position(argument == null ? name : argument);
    String text;
    if (position >= 0) {
      text = operand(argument == null ? "" : name, call.inputs().get(position), scope);
    } else if (argument == null) {
      text =
          mapping.knowledge.typing().scope(call).get(name) instanceof Size size
              ? scope.size(size)
              : name.equals("real") ? "" + type : "";
    } else {
      text =
          switch (name) {
            case "blas" -> mapping.library.routine(type, argument);
            case "lapacke" -> "LAPACKE_" + type.letter() + argument;
            case "mkl" -> "MKL_" + Ascii.toUpperCase(type.letter()) + argument;
            case "helper" -> Prelude.helper(type, argument);
            default -> "";
          };
    }
    if (text.isEmpty()) {
      throw new Diagnostic(
          call.operation().location(), "unknown placeholder " + placeholder.group());
    }
    return text;
  }

  private String operand(String aspect, Node node, Scope scope) {
    if (Matrices.isScalar(node.type())) {
      String value = scalar(node, scope);
      return aspect.isEmpty()
          ? value
          : aspect.equals("ref") ? Prelude.helper(type, "ref") + "(" + value + ")" : "";
    }
    boolean turned = isTransposed(node);
    boolean lower = Matrices.storesLower(node.type());
    List<Size> stored = turned ? Lists.reverse(node.type().sizes()) : node.type().sizes();
    Value value = scope.of(node);
    return switch (aspect) {
      case "" -> value.text();
      case "ld" -> value.ld();
      case "inc" -> stored.get(1).equals(Size.Symbol.ONE) ? value.ld() : "1";
      case "steps" -> turned ? "1, " + value.ld() : value.ld() + ", 1";
      case "lower_steps" -> lower ? value.ld() + ", 1" : "1, " + value.ld();
      case "rows" -> scope.size(stored.get(0));
      case "columns" -> scope.size(stored.get(1));
      case "op" -> mapping.library.transposition(turned);
      case "flip" -> mapping.library.transposition(!turned);
      case "letter" -> turned ? "'T'" : "'N'";
      case "uplo" -> mapping.library.triangle(lower);
      case "lower" -> lower ? "1" : "0";
      case "column_uplo" -> lower ? "'U'" : "'L'";
      case "diag" -> mapping.library.diagonal(node.type().is("unit"));
      default -> "";
    };
  }

  private String scalar(Node value, Scope scope) {
    if (value instanceof Node.Literal literal) {
      return new Expr.Num(literal.value()).toString();
    }
    if (!(value instanceof Call view)) {
      return scope.of(value).text();
    }
    String product =
        view.inputs().stream().map(each -> scalar(each, scope)).collect(joining(" * "));
    return !view.operation().name().equals(Expr.NEGATE)
        ? product
        : product.startsWith("-") ? "-(" + product + ")" : "-" + product;
  }
}
