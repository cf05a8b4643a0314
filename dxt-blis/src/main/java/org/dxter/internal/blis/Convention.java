package org.dxter.internal.blis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private static final Set<String> COLUMNS = Set.of("vector", "integers", "reals");
  private static final Set<Role> REPEATED = Set.of(Role.OPTION, Role.UNUSED);

  /** What an argument is for. */
  enum Role {
    OPTION,
    DIAG,
    SIZE,
    OPERAND,
    LD,
    INC,
    WORK,
    LWORK,
    UNUSED,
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
  private final List<String> locals;

  Convention(Export export) {
    export.operands().forEach(each -> operands.put(each.name(), each));
    for (Expr written : export.arguments()) {
      Argument next = argument(arguments.size() + 1, written);
      if (!REPEATED.contains(next.role()) && find(next.role(), next.name()).isPresent()) {
        throw new Diagnostic(written + " stands twice among the arguments");
      }
      arguments.add(next);
    }
    if (all(Role.WORK).size() != all(Role.LWORK).size()) {
      throw new Diagnostic("work and lwork(...) come together");
    }
    locals =
        export.steps().stream()
            .filter(ExportSteps::isSeed)
            .flatMap(step -> step.arguments().stream())
            .map(Expr::toString)
            .filter(name -> name.matches("[A-Z]\\w*") && !operands.containsKey(name))
            .distinct()
            .toList();
  }

  private Argument argument(int position, Expr written) {
    if (written instanceof Expr.Name word) {
      Role role =
          switch (word.text()) {
            case "diag" -> Role.DIAG;
            case "work" -> Role.WORK;
            case "info" -> Role.INFO;
            case "unused" -> Role.UNUSED;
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
      } else if (apply.function().equals("inc")
          && apply.arguments().size() <= 2
          && isColumn(first)) {
        return new Argument(position, Role.INC, first, written);
      } else if (Set.of("<=", ">=").contains(apply.function())
          && apply.argument(0) instanceof Expr.Name) {
        return new Argument(position, Role.SIZE, first, written);
      }
    }
    throw new Diagnostic(
        written
            + " is no argument; write a size, an operand with its type, ld(MATRIX), inc(VECTOR),"
            + " option(LETTER), diag, work, lwork(LEAST), unused or info");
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

  /** The sizes of what a step can take by this name. */
  List<Expr> sizes(String name) {
    Expr one = new Expr.Num(1);
    if (locals.contains(name)) {
      return List.of(one, one);
    } else if (name.equals("work")) {
      return List.of(new Expr.Name("lwork"), one);
    }
    List<Expr> sizes = operand(name).orElseThrow().type().sizes();
    return isColumn(name) ? List.of(sizes.get(0), one) : sizes;
  }

  /** Whether steps see it as a matrix. */
  boolean isMatrix(String name) {
    return kind(name).equals("matrix")
        || isColumn(name)
        || locals.contains(name)
        || find(Role.WORK, name).isPresent();
  }

  /** Whether it is an array that may need a copy to be a column of the routine's type. */
  boolean isColumn(String name) {
    return COLUMNS.contains(kind(name));
  }

  /** The matrices of one entry that steps take, and that are no arguments. */
  List<String> locals() {
    return locals;
  }

  static String increment(String column) {
    return column + "_inc";
  }

  private String spell(Expr size) {
    return new ExportFormulas(this).size(size);
  }

  /**
   * Reads all but the pivots and columns, and returns at the first bad argument or after a query.
   */
  void read(Listing out) {
    for (Argument size : all(Role.SIZE)) {
      out.line("const dxt_int %s_ = integer(call, %s);".formatted(size.name(), size.address()));
    }
    for (Argument step : all(Role.INC)) {
      out.line(
          "const dxt_int %s = integer(call, %s);"
              .formatted(increment(step.name()), step.address()));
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
    answer().ifPresent(line -> out.line("if (lwork == -1) return " + line + ";"));
  }

  /** What leaves the best length in the workspace, if there is any. */
  Optional<String> answer() {
    return all(Role.LWORK).stream()
        .map(length -> spell(length.details().get(length.details().size() - 1)))
        .map(
            best ->
                "tell_workspace(call, %s, max(least, %s))"
                    .formatted(all(Role.WORK).get(0).address(), best))
        .findFirst();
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
    } else if (!(type.kind().equals("pivots") || isColumn(argument.name())) || sizes.size() != 1) {
      throw new Diagnostic(
          argument.name()
              + " must be a scalar, a matrix[m, n], a vector[n], or pivots, integers or reals[n]; a"
              + " seed says what it holds");
    }
  }

  private Optional<String> fault(Argument argument) {
    return switch (argument.role()) {
      case DIAG -> Optional.of("diag < 0");
      case LD -> Optional.of("cramped(" + argument.name() + "_)");
      case INC ->
          Optional.of(increment(argument.name()) + " == 0")
              .filter(any -> argument.details().size() == 1);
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
