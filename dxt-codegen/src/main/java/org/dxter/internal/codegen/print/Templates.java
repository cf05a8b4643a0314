package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Matrices;
import org.jspecify.annotations.Nullable;

/** Fills in the code template of a call. */
record Templates(Printer printer, Typing typing) {
  private static final Pattern FUNCTION = Pattern.compile("(?<![$\\w])(\\w+)\\(");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\w+)(?:\\((\\w+)\\))?");
  private static final Pattern IF_ZERO = Pattern.compile("\\$if_zero\\((\\w+)\\) (.*)");

  /** The functions that code templates call, which no variable may hide. */
  static String called(Typing typing) {
    return Stream.of(Operation.Role.values())
        .flatMap(role -> typing.vocabulary().operations(role).stream())
        .flatMap(operation -> operation.code().stream().flatMap(code -> code.lines().stream()))
        .distinct()
        .flatMap(line -> FUNCTION.matcher(line).results())
        .map(call -> call.group(1))
        .collect(joining(" "));
  }

  List<String> code(Call call, Scope scope) {
    Map<String, Object> types = typing.scope(call);
    return call.operation().code().stream()
        .filter(c -> c.condition().map(when -> typing.evaluator().holds(when, types)).orElse(true))
        .findFirst()
        .orElseThrow(() -> new Diagnostic("no 'code' clause fits " + call))
        .lines()
        .stream()
        .flatMap(line -> guarded(line, call).stream())
        .map(
            line ->
                PLACEHOLDER
                    .matcher(line)
                    .replaceAll(
                        m -> fill(m.group(1), m.group(2), call, scope).replace("\\", "\\\\")))
        .toList();
  }

  /**
   * A line after {@code $if_zero(x)} is for a scalar that is zero, which a number need not test.
   */
  private Optional<String> guarded(String line, Call call) {
    Matcher guard = IF_ZERO.matcher(line);
    int position = guard.matches() ? call.operation().position(guard.group(1)) : -1;
    if (position < 0) {
      return Optional.of(line);
    }
    Node scalar = call.inputs().get(position);
    if (scalar.isConstant()) {
      return Optional.of(guard.group(2)).filter(rest -> hasZeroFactor(scalar));
    }
    String zero = printer.number(new Expr.Num(0));
    return Optional.of("if ($%s == %s) %s".formatted(guard.group(1), zero, guard.group(2)));
  }

  private static boolean hasZeroFactor(Node constant) {
    return constant instanceof Node.Literal literal
        ? literal.value() == 0
        : constant.inputs().stream().anyMatch(Templates::hasZeroFactor);
  }

  private String fill(String name, @Nullable String argument, Call call, Scope scope) {
    String subject = argument == null ? name : argument;
    int position = call.operation().position(subject);
    Node value = position < 0 ? call : call.inputs().get(position);
    boolean known = position >= 0 || subject.equals("result");
    if (argument == null && known) {
      return Matrices.isScalar(value.type()) ? scalar(value, scope) : printer.matrix(value, scope);
    } else if (name.equals("stack") && position >= 0) {
      requireBlockBelow(value, call.operands().stream().skip(position + 1L).findFirst());
    }
    return printer
        .placeholder(name, value, scope)
        .filter(text -> known || argument == null)
        .orElseThrow(
            () -> new Diagnostic("unknown placeholder $" + name + " in the code of " + call));
  }

  /** {@code $stack(A)} is A together with the next operand, which must lie directly below it. */
  private static void requireBlockBelow(Node top, Optional<Node> next) {
    if (!(top.home() instanceof Node.Parameter upper
        && next.orElse(top).home() instanceof Node.Parameter lower
        && upper.index() == lower.index()
        && upper.part().matches("1.")
        && lower.part().equals("2" + upper.part().charAt(1)))) {
      throw new Diagnostic("$stack needs two blocks of one diagonal sweep, such as A11 and A21");
    }
  }

  /** A scalar as an expression of the element type. */
  String scalar(Node value, Scope scope) {
    if (value instanceof Node.Literal literal) {
      return printer.number(new Expr.Num(literal.value()));
    } else if (value instanceof Call view && view.isView()) {
      List<String> operands = view.inputs().stream().map(each -> scalar(each, scope)).toList();
      String product = String.join(" * ", operands);
      return switch (view.operation().name()) {
        case Expr.NEGATE -> product.startsWith("-") ? product.substring(1) : "-" + product;
        case "conj" -> printer.conjugate(product);
        default -> product;
      };
    }
    return scope == printer.top && value instanceof Node.Parameter
        ? printer.widened(value)
        : scope.variable(value);
  }
}
