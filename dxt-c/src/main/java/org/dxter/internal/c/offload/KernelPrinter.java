package org.dxter.internal.c.offload;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.calls.DeviceMath;
import org.dxter.internal.c.parallel.CodePrinter;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Polys;
import org.dxter.internal.c.tree.Prefix;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/**
 * Prints a loop or a function for a device. Every array has one subscript there, and every name a
 * final underscore, so that none is a keyword.
 */
final class KernelPrinter extends CodePrinter {
  private static final int MAX_OWN_BYTES = 8 << 10;

  private final Dialect dialect;
  private final CProgram program;
  private final CRoutine routine;
  private final Predicate<Variable> isOnDevice;
  private final Set<Variable> used = new LinkedHashSet<>();
  private final KernelRequirements needs;

  /** The arrays that do not pass the test are each thread's own. */
  KernelPrinter(
      Dialect dialect,
      CProgram program,
      CRoutine routine,
      Predicate<Variable> isOnDevice,
      KernelRequirements needs) {
    this.dialect = dialect;
    this.program = program;
    this.routine = routine;
    this.isOnDevice = isOnDevice;
    this.needs = needs;
  }

  /** The variables that have been printed. */
  Set<Variable> used() {
    return used;
  }

  @Override
  protected String name(Variable variable) {
    used.add(variable);
    return variable.name() + "_";
  }

  @Override
  public String type(CType type) {
    needs.types().add(type);
    return super.type(type);
  }

  /** With no subscripts. */
  String pointer(Variable variable, String name) {
    return dialect.global + type(variable.type().element().innermost()) + " *" + name;
  }

  @Override
  public String declaration(Variable variable) {
    CType type = variable.type();
    if (type instanceof CType.Array && !isOnDevice.test(variable)) {
      long bytes = type.size().orElse(Long.MAX_VALUE);
      if (bytes > MAX_OWN_BYTES) {
        throw new Declined(
            "each thread would need its own "
                + variable.name()
                + ", whose size varies or is over 8 KiB");
      }
      return "%s %s[%d]"
          .formatted(
              type(type.innermost()),
              name(variable),
              bytes / type.innermost().size().orElseThrow());
    }
    return type.isIndexable() ? pointer(variable, name(variable)) : super.declaration(variable);
  }

  @Override
  public String of(CExpr expr) {
    needs.types().add(expr.type());
    boolean takesAddress = expr instanceof CExpr.Unary e && e.operator() == Prefix.ADDRESS;
    CExpr place = takesAddress ? expr.children().get(0) : expr;
    if ((takesAddress || place.type() instanceof CType.Array) && !isShared(place)) {
      throw new Declined(
          "it takes the address of " + place + ", which each thread would have its own of");
    } else if (isStepOverRows(expr)
        || (expr instanceof CExpr.Assign e && isStepOverRows(e.value()))) {
      throw new Declined("it adds to a pointer to rows");
    }
    return takesAddress && place.type() instanceof CType.Array ? of(place) : super.of(expr);
  }

  private static boolean isStepOverRows(CExpr expr) {
    return expr instanceof CExpr.Binary
        && expr.children().stream().anyMatch(each -> each.type().element() instanceof CType.Array);
  }

  private boolean isShared(CExpr place) {
    return place instanceof CExpr.Index e
        ? !(e.base().type() instanceof CType.Array) || isShared(e.base())
        : place instanceof CExpr.Use use
            && use.type() instanceof CType.Array
            && isOnDevice.test(use.variable());
  }

  @Override
  protected String element(CExpr.Index element) {
    List<String> offsets = new ArrayList<>();
    CExpr base = element;
    do {
      CExpr.Index step = (CExpr.Index) base;
      offsets.add(
          0,
          step.type() instanceof CType.Array
              ? "(long)" + operand(step.index()) + elements(step.type())
              : operand(step.index()));
      base = step.base();
    } while (base instanceof CExpr.Index && base.type() instanceof CType.Array);
    String start = base instanceof CExpr.Use use ? name(use.variable()) : operand(base);
    return (element.type() instanceof CType.Array ? "(%s + %s)" : "%s[%s]")
        .formatted(start, String.join(" + ", offsets));
  }

  /** A factor for each length. */
  private String elements(CType type) {
    if (!(type instanceof CType.Array array)) {
      return "";
    }
    CExpr length =
        array
            .length()
            .filter(
                each ->
                    each.isPure()
                        && each.variables()
                            .allMatch(
                                variable -> routine.isStable(variable) && routine.sees(variable)))
            .orElseThrow(
                () ->
                    new Declined(
                        "the length of an array's rows may have changed since it was declared"));
    OptionalLong known = Polys.known(length);
    return " * "
        + (known.isPresent() ? "" + known.getAsLong() : "(long)" + operand(length))
        + elements(array.of());
  }

  @Override
  protected String call(CExpr.Call call) {
    Optional<CRoutine> callee = program.callee(routine, call.function());
    if (callee.isPresent()) {
      define(callee.get(), call);
      return Stream.concat(
              call.children().stream().map(this::argument), Stream.of(DeviceMath.ALARM))
          .collect(joining(", ", call.function() + "_(", ")"));
    } else if (!call.mathematical() && !call.function().matches("l{0,2}abs")) {
      throw new Declined("it calls " + call.function() + ", which a device does not have");
    }
    String cast = "(" + type(call.type()) + ")";
    String arguments =
        call.children().stream().map(each -> cast + operand(each)).collect(joining(", "));
    if (!call.mathematical()) {
      return "(" + cast + "abs(" + arguments + "))";
    }
    needs.math().add(DeviceMath.of(call));
    return DeviceMath.of(call).call(arguments);
  }

  private void define(CRoutine callee, CExpr.Call call) {
    if (program.isRecursive(callee)
        || call.children().size() != callee.procedure().parameters().size()) {
      throw new Declined(
          "it calls " + callee.name() + ", which is recursive or takes other arguments");
    } else if (needs.functions().containsKey(callee)) {
      return;
    }
    Procedure procedure = callee.procedure();
    KernelPrinter printer = new KernelPrinter(dialect, program, callee, variable -> false, needs);
    boolean returns =
        procedure
            .body()
            .parts()
            .anyMatch(each -> each instanceof Stmt.Jump && !each.expressions().isEmpty());
    Listing code = new Listing(0);
    code.open(
        Stream.concat(
                procedure.parameters().stream().map(printer::declaration),
                Stream.of(dialect.alarm()))
            .collect(
                joining(
                    ", ",
                    dialect.function
                        + (returns ? type(call.type()) : "void")
                        + " "
                        + callee.name()
                        + "_(",
                    ")")));
    printer.contents(procedure.body(), code);
    code.close();
    printer.used.stream()
        .filter(each -> each.kind() == Variable.Kind.STATIC)
        .findFirst()
        .ifPresent(
            global -> {
              throw new Declined(
                  "it calls " + callee.name() + ", which names the global " + global.name());
            });
    needs.functions().put(callee, code.toString());
  }
}
