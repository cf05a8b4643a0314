package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/**
 * The arguments of one export, and the C that reads and checks them. They arrive as an array of
 * addresses. Each local is its argument's name and an underscore, so that none is a keyword.
 */
final class Convention {
  private static final Set<String> OPERATORS =
      Set.of("+", "-", "*", "==", "!=", "<", "<=", ">", ">=");

  /** What an argument is for. */
  enum Role {
    OPTION,
    DIAG,
    SIZE,
    OPERAND,
    LD,
    WORK,
    LWORK,
    INFO
  }

  /**
   * One argument.
   *
   * @param position from 1
   * @param name of its size or operand, or else of its role
   */
  record Argument(int position, Role role, String name, Expr written) {
    String address() {
      return "a[" + (position - 1) + "]";
    }

    /** What stands in its brackets. */
    List<Expr> details() {
      return written instanceof Expr.Apply apply ? apply.arguments() : List.of();
    }
  }

  private final Map<String, Operand> operands = new LinkedHashMap<>();
  private final List<Argument> arguments = new ArrayList<>();

  Convention(Export export) {
    export.operands().forEach(each -> operands.put(each.name(), each));
    for (Expr written : export.arguments()) {
      Argument next = argument(arguments.size() + 1, written);
      if (next.role() != Role.OPTION && find(next.role(), next.name()).isPresent()) {
        throw new Diagnostic(written + " stands twice among the arguments");
      }
      arguments.add(next);
    }
    if (all(Role.WORK).size() != all(Role.LWORK).size()) {
      throw new Diagnostic("work and lwork(...) come together");
    }
  }

  private Argument argument(int position, Expr written) {
    if (written instanceof Expr.Name word) {
      Role role =
          switch (word.text()) {
            case "diag" -> Role.DIAG;
            case "work" -> Role.WORK;
            case "info" -> Role.INFO;
            default -> operands.containsKey(word.text()) ? Role.OPERAND : Role.SIZE;
          };
      return new Argument(position, role, word.text(), written);
    } else if (written instanceof Expr.Apply apply && !apply.arguments().isEmpty()) {
      String first = "" + apply.argument(0);
      boolean single = apply.arguments().size() == 1;
      if (apply.function().equals("option")) {
        return new Argument(position, Role.OPTION, "option", written);
      } else if (apply.function().equals("lwork") && apply.arguments().size() <= 2) {
        return new Argument(position, Role.LWORK, "lwork", written);
      } else if (apply.function().equals("ld") && single && kind(first).equals("matrix")) {
        return new Argument(position, Role.LD, first, written);
      } else if (Set.of("<=", ">=").contains(apply.function())
          && apply.argument(0) instanceof Expr.Name) {
        return new Argument(position, Role.SIZE, first, written);
      }
    }
    throw new Diagnostic(
        written
            + " is no argument; write a size, an operand with its type, ld(MATRIX), option(LETTER),"
            + " diag, work, lwork(LEAST) or info");
  }

  List<Argument> all(Role role) {
    return arguments.stream().filter(each -> each.role() == role).toList();
  }

  List<Role> roles() {
    return arguments.stream().map(Argument::role).toList();
  }

  Optional<Argument> find(Role role, String name) {
    return all(role).stream().filter(each -> each.name().equals(name)).findFirst();
  }

  Optional<Operand> operand(String name) {
    return Optional.ofNullable(operands.get(name));
  }

  /** Empty, unless the name is an operand's. */
  String kind(String name) {
    return operand(name).map(each -> each.type().kind()).orElse("");
  }

  /** A size or a condition, as C. */
  String spell(Expr expr) {
    if (expr instanceof Expr.Apply apply && apply.arguments().size() == 2) {
      if (OPERATORS.contains(apply.function())) {
        return apply.arguments().stream()
            .map(this::bracketed)
            .collect(joining(" " + apply.function() + " "));
      } else if (Set.of("min", "max").contains(apply.function())) {
        return apply.arguments().stream()
            .map(this::spell)
            .collect(joining(", ", apply.function() + "(", ")"));
      }
    }
    OptionalInt constant = Operand.Spec.constant("" + expr);
    if (constant.isPresent()) {
      return "" + constant.getAsInt();
    }
    return find(Role.SIZE, "" + expr)
        .map(size -> size.name() + "_")
        .orElseThrow(() -> new Diagnostic(expr + " is no size among the arguments"));
  }

  private String bracketed(Expr expr) {
    return expr instanceof Expr.Apply apply && OPERATORS.contains(apply.function())
        ? "(" + spell(expr) + ")"
        : spell(expr);
  }

  /** Reads all but the pivots, and returns at the first bad argument or after a query. */
  void read(Listing out) {
    for (Argument size : all(Role.SIZE)) {
      out.line("const dxt_int %s_ = integer(call, %s);".formatted(size.name(), size.address()));
    }
    all(Role.DIAG)
        .forEach(
            diag ->
                out.line("const int diag = option(letter(%s), \"NU\");".formatted(diag.address())));
    all(Role.LWORK)
        .forEach(
            length ->
                out.line(
                    "const dxt_int lwork = integer(call, %s), least = max(1, %s);"
                        .formatted(length.address(), spell(length.details().get(0)))));
    all(Role.OPERAND).forEach(operand -> declare(operand, out));
    for (Argument each : arguments) {
      fault(each)
          .ifPresent(test -> out.line("if (%s) return -%s;".formatted(test, each.position())));
    }
    for (Argument work : all(Role.WORK)) {
      List<Expr> lengths = all(Role.LWORK).get(0).details();
      String best = spell(lengths.get(lengths.size() - 1));
      out.line("tell_workspace(call, %s, max(least, %s));".formatted(work.address(), best));
      out.line("if (lwork == -1) return 0;");
    }
  }

  private void declare(Argument argument, Listing out) {
    Operand.Spec type = operand(argument.name()).orElseThrow().type();
    List<String> sizes = type.sizes().stream().map(this::spell).toList();
    if (type.kind().equals("scalar") && sizes.isEmpty()) {
      out.line(
          "const dxt_scalar %s_ = scalar(call, %s, %s);"
              .formatted(
                  argument.name(),
                  argument.address(),
                  type.traits().contains(new Expr.Name("real"))));
    } else if (type.kind().equals("matrix") && sizes.size() == 2) {
      String ld =
          find(Role.LD, argument.name())
              .map(given -> "integer(call, " + given.address() + ")")
              .orElse(sizes.get(0));
      out.line(
          "const dxt_matrix %s_ = dxt_view(call.type, %s, %s, %s);"
              .formatted(argument.name(), argument.address(), String.join(", ", sizes), ld));
    } else if (!type.kind().equals("pivots") || sizes.size() != 1) {
      throw new Diagnostic(
          argument.name()
              + " must be a scalar, a matrix[m, n] or pivots[n]; a seed says what it holds");
    }
  }

  private Optional<String> fault(Argument argument) {
    return switch (argument.role()) {
      case DIAG -> Optional.of("diag < 0");
      case LD -> Optional.of("cramped(" + argument.name() + "_)");
      case LWORK -> Optional.of("lwork < least && lwork != -1");
      case SIZE ->
          Optional.of(
              argument.name()
                  + "_ < 0"
                  + (argument.details().isEmpty() ? "" : " || !(" + spell(argument.written()) + ")")
                  + (pivots().isEmpty() ? "" : " || " + argument.name() + "_ > INT_MAX"));
      default -> Optional.empty();
    };
  }

  List<Argument> pivots() {
    return all(Role.OPERAND).stream().filter(each -> kind(each.name()).equals("pivots")).toList();
  }

  /** The parameters of a function that takes the addresses one by one. */
  List<String> addresses() {
    return IntStream.rangeClosed(1, arguments.size()).mapToObj(at -> "a" + at).toList();
  }
}
