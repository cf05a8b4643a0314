package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Frames;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.codegen.print.View;
import org.dxter.internal.codegen.print.Word;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/** Prints a C function that every thread of a team runs, and the entry point that starts them. */
final class BlisPrinter implements Frames.Functions {
  /** The code for the parts of a sum. */
  private record Sums(String variable, String room) {}

  private final Generated generated;
  private final String suffix;
  private final Program program;
  private final Spellings spellings;
  private final Printer printer;
  private final Scope top;
  private final Map<Scope, Plan> plans = new HashMap<>();
  private final Map<Scope, Integer> printed = new HashMap<>();
  private final Map<Loop, Sums> sums = new HashMap<>();
  private final Map<Scope, String> groups = new HashMap<>();
  private final Map<Node, Integer> slots = new HashMap<>();
  private final List<Launch.Buffer> buffers = new ArrayList<>();

  /** The suffix tells the winners of one seed apart. */
  BlisPrinter(Generated generated, String suffix) {
    this.generated = generated;
    this.suffix = suffix;
    this.program = generated.best();
    this.spellings = Spellings.of(generated.knowledge().typing());
    this.printer = new Printer(program, generated.stems(), spellings, this);
    this.top = printer.top();
  }

  @Override
  public String function() {
    return function(program) + suffix;
  }

  static String function(Program seed) {
    return "dxter_" + seed.name().replaceAll("\\W", "_");
  }

  /** The entry point's declaration. */
  String prototype() {
    return parameters().byValue(function());
  }

  /** The same for a header, where inputs are told from outputs. */
  Listing declaration() {
    Listing out = generated.contract();
    out.line(prototype() + ";");
    return out;
  }

  String variable(Node.Parameter operand) {
    return top.variable(operand);
  }

  /** The element type, as an expression. */
  String type() {
    return printer.operands().matrices().get(0) + ".type";
  }

  /** One of the seed's sizes, as an expression. */
  String size(String name) {
    return size(new Size.Symbol(name));
  }

  String size(Size size) {
    return printer.operands().size(size);
  }

  /** The threads that a call is worth on real data, as an expression. */
  String worth() {
    return new Launch(generated, this::size).worth();
  }

  Parameters parameters() {
    return new Parameters(program, top);
  }

  /** What the entry point hands to the threads. */
  Listing operands() {
    Listing out = new Listing(0);
    out.open("struct operands");
    parameters().declarations().forEach(parameter -> out.line(parameter + ";"));
    out.close(";");
    return out;
  }

  Listing definition() {
    Listing body = printer.body();
    plans.put(top, TeamLowering.of(program));
    for (Plan.Reserve reserve : Iterables.filter(plan(top).instructions(), Plan.Reserve.class)) {
      Node temporary = reserve.temporary();
      List<Size> sizes = temporary.type().sizes();
      slots.put(temporary, reserve.slot().index());
      if (temporary.type().is("pivots")) {
        String name = top.variable(temporary);
        body.line(
            "const dxt_matrix %s = dxt_pivots(%s, %s);"
                .formatted(name, room(reserve.slot(), sizes, name, top), size(sizes.get(0))));
        continue;
      }
      body.line(
          "const dxt_matrix %s = dxt_temporary(%s, %s, %s, %s);"
              .formatted(
                  top.variable(temporary),
                  type(),
                  size(sizes.get(0)),
                  size(sizes.get(1)),
                  room(reserve.slot(), sizes, top.variable(temporary), top)));
    }
    printer.print(top);
    follow(top, plan(top).instructions().size());
    Listing out = new Listing(0);
    if (program.graph().nested(Loop.class).stream().anyMatch(Unblocked::isRoutine)) {
      out.line("#include <tgmath.h>");
    }
    out.paragraph(printer.definitions());
    out.gap();
    out.line("// Every thread of the team runs this function.");
    out.open("static void run" + suffix + "(dxt_team *team, const void *arguments)");
    out.line("const struct operands *operands = arguments;");
    for (String parameter : parameters().declarations()) {
      if (body.mentions(Printer.nameOf(parameter))) {
        out.line("const " + parameter + " = operands->" + Printer.nameOf(parameter) + ";");
      }
    }
    statements(body, out);
    out.gap();
    entryPoint(out);
    return out;
  }

  /** Ends a function that the team runs. */
  private void statements(Listing statements, Listing out) {
    printer.blockSizes().declare(statements, out);
    if (statements.mentions("self")) {
      out.line("dxt_team *const self = dxt_self(team);");
    }
    out.paragraph(statements);
    out.close();
  }

  @Override
  public Listing define(Printer.Procedure procedure, Scope inner, Supplier<Listing> statements) {
    List<String> parameters = new ArrayList<>();
    for (String name : context(procedure, inner)) {
      parameters.add((name.equals("diag") ? "dxt_diag " : "dxt_team *") + name);
    }
    procedure.parameters().forEach((name, operand) -> parameters.add(declared(operand) + name));
    Listing out = new Listing(0);
    out.open(
        "static void "
            + procedure.name()
            + "("
            + Listing.wrap(parameters, ",", procedure.name().length() + 13)
            + ")");
    statements(statements.get(), out);
    return out;
  }

  @Override
  public Listing define(String name, Loop routine) {
    return TypedRoutines.definition(name, routine, spellings);
  }

  @Override
  public void call(Printer.Procedure procedure, List<Node> operands, Scope scope) {
    printer.call(procedure.name(), context(procedure, scope), operands, scope);
  }

  @Override
  public void call(String name, Unblocked.Signature routine, Scope scope) {
    List<String> context = routine.takesDiagonal() ? List.of("diag") : List.of();
    printer.call(name, context, routine.operands().values().asList(), scope);
  }

  private List<String> context(Printer.Procedure procedure, Scope caller) {
    boolean given = Operands.takeDiagonal(procedure.parameters().values());
    return Stream.of(
            "team",
            plan(caller).owner() == Plan.Owner.PRIVATE ? "team" : team(caller),
            given ? "diag" : "team")
        .distinct()
        .toList();
  }

  static String declared(Node operand) {
    return Matrices.isScalar(operand.type()) ? "dxt_scalar " : "dxt_matrix ";
  }

  private void entryPoint(Listing out) {
    out.open(prototype());
    List<String> clashes = printer.operands().declareSizes(out);
    for (Node.Parameter operand : program.operands().values()) {
      String name = top.variable(operand);
      if (operand.type().is("pivots")) {
        clashes.add(name + ".rows != " + size(operand.type().sizes().get(0)));
        clashes.add("!dxt_valid(" + name + ", DXT_PIVOTS)");
      } else if (!Matrices.isScalar(operand.type())) {
        clashes.add("!dxt_valid(" + name + ", " + type() + ")");
      }
    }
    printer.operands().diagonals().forEach(name -> clashes.add(name + ".columns != 1"));
    if (program.seed().real()) {
      clashes.add(type() + " >= DXT_COMPLEX_FLOAT");
    }
    out.open("if (" + Listing.wrap(clashes, " ||", 6) + ")");
    out.line("return DXT_BAD_OPERANDS;");
    out.close();
    out.line("const struct operands operands = {" + parameters().arguments() + "};");
    String run = new Launch(generated, this::size).prepare(out, type(), "run" + suffix, buffers);
    out.line("return " + blamed(run, out) + ";");
    out.close();
  }

  /** Lets a call say which of the factorizations in its workspace has failed. */
  private String blamed(String run, Listing out) {
    SortedMap<Integer, String> failures = new TreeMap<>();
    Maps.filterKeys(generated.mapping().failures(), program.temporaries()::containsKey)
        .forEach((name, what) -> failures.put(slots.get(program.temporaries().get(name)), what));
    if (failures.isEmpty()) {
      return run;
    }
    String table = top.names().global("failures");
    out.open("static const char *const " + table + "[] =");
    failures.forEach(
        (slot, what) -> out.line("[%s] = \"%s\",".formatted(slot, what.replace("\\", "\\\\"))));
    out.close(";");
    return "dxt_blame(%s, %s, %s)".formatted(run, table, failures.lastKey() + 1);
  }

  private Plan plan(Scope scope) {
    Plan plan = plans.get(scope);
    if (plan == null) {
      plan = ((Plan.Enter) plan(scope.outer().orElseThrow()).of(scope.loop())).body();
      plans.put(scope, plan);
    }
    return plan;
  }

  /** The variable for the threads that run a scope. */
  private String team(Scope scope) {
    return switch (plan(scope).owner()) {
      case PRIVATE -> "self";
      case SOCKET, CACHE ->
          groups.containsKey(scope) ? groups.get(scope) : team(scope.outer().orElseThrow());
      default -> "team";
    };
  }

  @Override
  public String temporary(String stem, Node result, Scope scope) {
    return scope.names().local(result.type().is("strided") ? stem : stem + "_packed");
  }

  @Override
  public Spellings open(Printer.Sweep sweep, Spellings common, Scope outer, Scope inner) {
    Loop loop = sweep.loop();
    Size.Range range = loop.header().range().orElseThrow();
    if ((range.block().name().equals("IB")
            || range.block().isFixed()
            || !loop.header().entry().equals(Entry.PLAIN))
        && (loop.header().mode().isPresent()
            || sweep.views().stream().anyMatch(BlisPrinter::isPacked))) {
      throw new Diagnostic(
          loop
              + " is shared or splits a packed operand, so it needs whole tiles, not "
              + (loop.header().entry().equals(Entry.PLAIN) ? range.block() : "any step"));
    } else if (Teams.sums(loop)) {
      return common
          .with("sums", requireNonNull(sums.get(loop)).variable())
          .with("sums_room", requireNonNull(sums.get(loop)).room())
          .with("total", outer.variable(Teams.total(loop)))
          .with("weights", "" + Teams.weights(loop));
    } else if (loop.header().mode().isEmpty() || loop.isForSingleWorkers() || range.peeled()) {
      return common;
    }
    String group = inner.names().global(Teams.goesAcrossSockets(loop) ? "socket" : "cache");
    groups.put(inner, group);
    return common.with("group", group).with("weights", "" + Teams.weights(loop));
  }

  private static boolean isPacked(View view) {
    return Matrices.isMatrix(view.type()) && !view.type().is("strided");
  }

  /**
   * Prints a plan's own instructions up to a position. The steps between them are the printer's.
   */
  private void follow(Scope scope, int end) {
    Listing body = printer.body();
    for (Plan.Instruction each :
        plan(scope).instructions().subList(printed.getOrDefault(scope, 0), end)) {
      if (each instanceof Plan.Wait wait) {
        body.line((wait.all() ? "dxt_join(" : "dxt_wait(") + team(scope) + ");");
      } else if (each instanceof Plan.ReserveSums reserve) {
        Node total = Teams.total(reserve.loop());
        String parts = scope.names().global(scope.variable(total) + "_sums");
        sums.put(
            reserve.loop(),
            new Sums(parts, room(reserve.slot(), total.type().sizes(), parts, scope)));
      } else if (each instanceof Plan.AddSums add) {
        Node total = Teams.total(add.loop());
        String shape = String.join("", spellings.lines("shape", Word.of(total, scope)));
        body.line(
            "dxt_add_sums(team, %s, %s, %s);"
                .formatted(
                    requireNonNull(sums.get(add.loop())).variable(), scope.variable(total), shape));
      }
    }
    printed.put(scope, end);
  }

  @Override
  public void separate(Node step, Scope scope) {
    follow(scope, plan(scope).position(step));
  }

  @Override
  public void finish(Printer.Sweep sweep, Scope inner) {
    follow(inner, plan(inner).instructions().size());
  }

  @Override
  public Spellings placeholders(Spellings common, Scope scope) {
    return common
        .with("team", Word.lazy(() -> team(scope)))
        .withBuiltIn(
            "keep",
            result ->
                Word.of(
                    scope.graph().nodes().contains(result.fact())
                        ? "const dxt_matrix " + result.variable() + " = "
                        : ""))
        .withBuiltIn("workspace", result -> Word.of(workspace((Node) result.fact(), scope)));
  }

  private String workspace(Node result, Scope scope) {
    return Optional.of(result.step())
        .filter(call -> plan(scope).position(call) >= 0)
        .map(call -> ((Plan.Run) plan(scope).of(call)).slots().get(result))
        .map(slot -> room(slot, result.type().sizes(), scope.variable(result), scope))
        .orElseThrow(() -> new Diagnostic("$buffer is for a call whose result is a fresh matrix"));
  }

  /** The code for a slot. The entry point is told that it must hold a value of these sizes. */
  private String room(Plan.Slot slot, List<Size> sizes, String name, Scope scope) {
    buffers.add(new Launch.Buffer(slot, sizes, name));
    return "dxt_workspace(" + team(scope) + ", " + slot.index() + ")";
  }
}
