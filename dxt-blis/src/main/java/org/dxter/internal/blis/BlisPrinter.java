package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Dialect;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.codegen.print.View;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Scalars;
import org.dxter.internal.dla.matrix.Transposition;

/** Prints a C function that every thread of a team runs, and the entry point that starts them. */
final class BlisPrinter extends Printer {
  private static final ImmutableList<String> PARTS = ImmutableList.of("before", "current", "after");

  private static final Dialect C =
      new Dialect(
          Map.of(
              "conj", "__builtin_conj(%s)",
              "real", "__builtin_creal(%s)",
              "imag", "__builtin_cimag(%s)",
              "abs", "__builtin_cabs(%s)",
              "sqrt", "__builtin_sqrt(%s)",
              "hypot", "__builtin_hypot(%s, %s)",
              "copysign", "__builtin_copysign(%s, %s)"),
          "%s",
          "%s",
          Scalars.Sort.ELEMENT);

  private final Generated generated;
  private final String suffix;
  private final Map<Scope, Plan> plans = new HashMap<>();
  private final Map<Scope, Integer> printed = new HashMap<>();
  private final Map<Loop, String> sums = new HashMap<>();
  private final Map<Scope, String> groups = new HashMap<>();
  private final List<Launch.Buffer> buffers = new ArrayList<>();

  /** The suffix tells the winners of one seed apart. */
  BlisPrinter(Generated generated, String suffix) {
    super(
        generated.best(),
        generated.knowledge().typing(),
        "run team self diag operands arguments buffers worth topology winners");
    this.generated = generated;
    this.suffix = suffix;
  }

  @Override
  protected String function() {
    return "dxter_" + program.name().replaceAll("\\W", "_") + suffix;
  }

  /** The entry point's declaration. */
  String prototype() {
    return "int " + function() + "(" + wrap(parameters(), ",", function().length() + 5) + ")";
  }

  String arguments() {
    return parameters().stream().map(Printer::nameOf).collect(joining(", "));
  }

  /** The element type, as an expression. */
  String type() {
    return matrices().get(0) + ".type";
  }

  /** One of the seed's sizes, as an expression. */
  String size(String name) {
    return size(new Size.Symbol(name));
  }

  private List<String> parameters() {
    List<String> parameters =
        new ArrayList<>(takesDiagonal(program) ? List.of("dxt_diag diag") : List.of());
    for (Node.Parameter operand : program.operands().values()) {
      parameters.add(declared(operand) + top.variable(operand));
    }
    return parameters;
  }

  /** What the entry point hands to the threads. */
  Listing operands() {
    Listing out = new Listing(0);
    out.open("struct operands");
    parameters().forEach(parameter -> out.line(parameter + ";"));
    out.close(";");
    return out;
  }

  Listing definition() {
    plans.put(top, TeamLowering.of(program));
    for (Plan.Reserve reserve : Iterables.filter(plan(top).instructions(), Plan.Reserve.class)) {
      Node temporary = reserve.temporary();
      List<Size> sizes = temporary.type().sizes();
      body.line(
          "const dxt_matrix %s = dxt_temporary(%s, %s, %s, %s);"
              .formatted(
                  top.variable(temporary),
                  type(),
                  size(sizes.get(0)),
                  size(sizes.get(1)),
                  room(reserve.slot(), sizes, top.variable(temporary), top)));
    }
    print(top);
    follow(top, plan(top).instructions().size());
    Listing out = new Listing(0);
    if (program.graph().nested(Loop.class).stream().anyMatch(Unblocked::isRoutine)) {
      out.line("#include <tgmath.h>");
    }
    out.paragraph(procedures);
    out.gap();
    out.line("// Every thread of the team runs this function.");
    out.open("static void run" + suffix + "(dxt_team *team, const void *arguments)");
    out.line("const struct operands *operands = arguments;");
    for (String parameter : parameters()) {
      if (body.mentions(nameOf(parameter))) {
        out.line("const " + parameter + " = operands->" + nameOf(parameter) + ";");
      }
    }
    statements(body, out);
    out.gap();
    entryPoint(out);
    return out;
  }

  /** Ends a function that the team runs. */
  private void statements(Listing statements, Listing out) {
    blocks(statements)
        .forEach(
            (block, name) -> out.line("const dxt_int " + name + " = " + blockSize(block) + ";"));
    if (statements.mentions("self")) {
      out.line("dxt_team *const self = dxt_self(team);");
    }
    out.paragraph(statements);
    out.close();
  }

  @Override
  protected Listing define(Procedure procedure, Scope inner, Supplier<Listing> statements) {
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
            + wrap(parameters, ",", procedure.name().length() + 13)
            + ")");
    statements(statements.get(), out);
    return out;
  }

  @Override
  protected Listing define(String name, Loop routine) {
    return TypedRoutines.definition(name, routine);
  }

  @Override
  protected List<String> context(Procedure procedure, Scope caller) {
    boolean given =
        procedure.parameters().values().stream().anyMatch(each -> each.type().is("given"));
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
    List<String> clashes =
        declareSizes((name, value) -> out.line("const dxt_int " + name + " = " + value + ";"));
    for (Node.Parameter operand : program.operands().values()) {
      String name = top.variable(operand);
      if (operand.type().is("pivots")) {
        clashes.add(name + ".rows != " + size(operand.type().sizes().get(0)));
        clashes.add("!dxt_valid(" + name + ", DXT_PIVOTS)");
      } else if (!Matrices.isScalar(operand.type())) {
        clashes.add("!dxt_valid(" + name + ", " + type() + ")");
      }
    }
    diagonals().forEach(name -> clashes.add(name + ".columns != 1"));
    out.open("if (" + wrap(clashes, " ||", 6) + ")");
    out.line("return DXT_BAD_OPERANDS;");
    out.close();
    out.line("const struct operands operands = {" + arguments() + "};");
    String run = new Launch(generated, this::size).prepare(out, type(), "run" + suffix, buffers);
    out.line("return " + run + ";");
    out.close();
  }

  /** Block sizes other than IB are whole tiles, so that loops can split packed operands. */
  private String blockSize(Block block) {
    String own =
        Launch.BOUNDS.contains(block.name())
            ? "dxt_block_size(team, DXT_" + block.name() + ")"
            : "dxt_whole_tiles(team, " + (long) block.value() + ")";
    return block
        .within()
        .map(outer -> "dxt_min(" + own + ", " + blockName(outer) + ")")
        .orElse(own);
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
  protected String number(Expr.Num value) {
    return value.toString();
  }

  @Override
  protected String conjugate(String scalar) {
    return "__builtin_conj(" + scalar + ")";
  }

  @Override
  protected Dialect dialect() {
    return C;
  }

  @Override
  protected String scalarType() {
    return "dxt_scalar";
  }

  @Override
  protected String least(String one, String other) {
    return "dxt_min(" + one + ", " + other + ")";
  }

  @Override
  protected String extent(String variable, int axis) {
    return variable + (axis == 0 ? ".rows" : ".columns");
  }

  @Override
  protected String temporary(String stem, Call call, Scope scope) {
    return scope.names().local(call.type().is("strided") ? stem : stem + "_packed");
  }

  @Override
  protected String matrix(Node value, Scope scope) {
    String matrix = scope.variable(value);
    for (String view : Transposition.of(value.type()).views()) {
      matrix = "dxt_" + view + "(" + matrix + ")";
    }
    return matrix;
  }

  @Override
  protected void open(Sweep sweep, Scope outer, Scope inner) {
    Loop loop = sweep.loop();

    if (sweep.extent().isEmpty()) {
      body.open(loop.isTask() ? "if (dxt_step_aside(" + team(outer) + "))" : "");
      return;
    }
    Size.Range range = loop.header().range().orElseThrow();
    if ((range.block().name().equals("IB") || range.block().equals(Block.UNIT))
        && (loop.header().mode().isPresent()
            || sweep.views().stream().anyMatch(BlisPrinter::isPacked))) {
      throw new Diagnostic(
          loop
              + " is shared or splits a packed operand, so it needs whole tiles, not "
              + range.block());
    }
    String i = sweep.index();
    String over = sweep.extent().get() + ", " + blockName(range.block());
    if (range.halved()) {
      body.line("const dxt_sweep %s = dxt_halves(%s);".formatted(i, over));
    } else if (range.peeled()) {
      body.open(loop.header().mode().isPresent() ? "if (dxt_elected(" + team(outer) + "))" : "");
      body.line("const dxt_sweep %s = dxt_peel(%s);".formatted(i, over));
    } else if (loop.header().mode().isPresent() && !loop.isForSingleWorkers()) {
      openGroups(loop, i, over, outer, inner);
    } else if (Teams.sums(loop)) {
      // Within the loop, the sum's name stands for the part of the thread that runs it.
      body.open(
          "for (dxt_sweep %s = dxt_sweep_over(%s); dxt_claim_part(team, &%1$s);)"
              .formatted(i, over));
      body.line(
          "const dxt_matrix %s = dxt_partial_sum(team, %s, %s.part);"
              .formatted(outer.variable(loop.overwritten().get(0)), sums.get(loop), i));
    } else {
      String advance =
          loop.header().mode().isPresent()
              ? "dxt_claim(" + team(outer) + ", &"
              : loop.header().backward() ? "dxt_previous(&" : "dxt_next(&";
      body.open("for (dxt_sweep %s = dxt_sweep_over(%s); %s%1$s);)".formatted(i, over, advance));
    }
    sweep.views().forEach(view -> declare(view, i));
  }

  private void openGroups(Loop loop, String i, String over, Scope outer, Scope inner) {
    boolean across = Teams.goesAcrossSockets(loop);

    String group = inner.names().global(across ? "socket" : "cache");
    groups.put(inner, group);
    String deal =
        across
            ? "dxt_deal_across(team, &%s, DXT_%s)".formatted(i, Teams.weights(loop))
            : "dxt_deal_nearby(%s, &%s)".formatted(team(outer), i);
    body.line("dxt_team *" + group + ";");
    body.open(
        "for (dxt_sweep %s = dxt_sweep_over(%s); (%s = %s);)".formatted(i, over, group, deal));
  }

  private static boolean isPacked(View view) {
    return Matrices.isMatrix(view.type()) && !view.type().is("strided");
  }

  private void declare(View view, String i) {
    String ranges =
        IntStream.range(0, 2)
            .boxed()
            .flatMap(
                axis ->
                    view
                        .parts()
                        .get(axis)
                        .map(span -> range(span, i, extent(view.whole(), axis)))
                        .stream())
            .collect(joining(", "));
    String function =
        view.parts().get(0).isEmpty()
            ? "columns"
            : view.parts().get(1).isEmpty() ? "rows" : "block";
    body.line(
        "const dxt_matrix %s = dxt_%s(%s, %s);"
            .formatted(view.name(), function, view.whole(), ranges));
  }

  private static String range(View.Span span, String i, String length) {
    String first = i + "." + PARTS.get(span.first());
    if (span.first() == span.last() && !span.beyond()) {
      return first;
    }
    return span.last() == 2
        ? "dxt_from(%s, %s)".formatted(first, length)
        : "dxt_up_to(" + i + ".current)";
  }

  /**
   * Prints a plan's own instructions up to a position. The steps between them are the printer's.
   */
  private void follow(Scope scope, int end) {
    for (Plan.Instruction each :
        plan(scope).instructions().subList(printed.getOrDefault(scope, 0), end)) {
      if (each instanceof Plan.Wait wait) {
        body.line((wait.all() ? "dxt_join(" : "dxt_wait(") + team(scope) + ");");
      } else if (each instanceof Plan.ClearSums clear) {
        Node total = clear.loop().overwritten().get(0);
        String whole = scope.variable(total);
        String parts = scope.names().global(whole + "_sums");
        sums.put(clear.loop(), parts);
        body.gap();
        body.line(
            "const dxt_matrix %s = dxt_partial_sums(team, %s, %s);"
                .formatted(parts, whole, room(clear.slot(), total.type().sizes(), parts, scope)));
      } else if (each instanceof Plan.AddSums add) {
        Node total = add.loop().overwritten().get(0);
        body.line(
            "dxt_add_sums(team, %s, %s, %s);"
                .formatted(sums.get(add.loop()), scope.variable(total), shape(total.type())));
      }
    }
    printed.put(scope, end);
  }

  @Override
  protected void separate(Node step, Scope scope) {
    follow(scope, plan(scope).position(step));
  }

  @Override
  protected void finish(Sweep sweep, Scope inner) {
    follow(inner, plan(inner).instructions().size());
  }

  @Override
  protected Optional<String> placeholder(String name, Node subject, Scope scope) {
    return switch (name) {
      case "team" -> Optional.of(team(scope));
      case "buffer" ->
          Optional.of(subject)
              .filter(each -> plan(scope).position(each) >= 0)
              .flatMap(call -> ((Plan.Run) plan(scope).of(call)).slot())
              .map(slot -> room(slot, subject.type().sizes(), scope.variable(subject), scope));
      case "shape" -> Optional.of(shape(subject.type()));
      default -> Optional.empty();
    };
  }

  private static String shape(Type type) {
    String shape =
        Stream.of("lower", "upper", "symmetric", "hermitian", "unit", "given")
            .filter(type::is)
            .map(word -> word.equals("given") ? "diag" : "DXT_" + Ascii.toUpperCase(word))
            .collect(joining(" | "));
    return shape.isEmpty() ? "DXT_GENERAL" : shape;
  }

  /** The code for a slot. The entry point is told that it must hold a value of these sizes. */
  private String room(Plan.Slot slot, List<Size> sizes, String name, Scope scope) {
    buffers.add(new Launch.Buffer(slot, sizes, name));
    return "dxt_workspace(" + team(scope) + ", " + slot.index() + ")";
  }
}
