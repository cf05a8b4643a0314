package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Order;
import org.dxter.internal.dla.print.Listing;
import org.dxter.internal.dla.print.Printer;
import org.dxter.internal.dla.print.Scope;

/** Prints a C function that every thread of a team runs, and the entry point that starts them. */
final class BlisPrinter extends Printer {
  private static final ImmutableList<String> CACHE_BLOCKS = ImmutableList.of("MC", "KC", "NC");
  private static final ImmutableList<String> PARTS = ImmutableList.of("before", "current", "after");

  private final Generated generated;
  private final Map<Graph, Barriers> barriers = new HashMap<>();
  private final List<String> buffers = new ArrayList<>();

  BlisPrinter(Generated generated) {
    super(
        generated.best(),
        generated.knowledge().typing(),
        "run team self diag operands arguments buffers");
    this.generated = generated;
  }

  static String function(Program program) {
    return "dxter_" + program.name().replaceAll("\\W", "_");
  }

  /** The entry point's declaration, for a caller in C++. */
  String prototype() {
    return "int "
        + function(program)
        + "("
        + wrap(parameters(), ",", function(program).length() + 5)
        + ")";
  }

  private List<String> parameters() {
    List<String> parameters =
        new ArrayList<>(takesDiagonal(program) ? List.of("dxt_diag diag") : List.of());
    for (Node.Parameter operand : program.operands().values()) {
      String type = Matrices.isScalar(operand.type()) ? "dxt_scalar " : "dxt_matrix ";
      parameters.add(type + top.variable(operand));
    }
    return parameters;
  }

  String file() {
    print(top);
    Listing out = generated.title();
    out.line("//");
    out.append(generated.derivation(generated.parameter("threads") + " threads"));
    out.gap();
    out.line("#include \"dxt_blis.h\"");
    out.gap();
    out.open("struct operands");
    parameters().forEach(parameter -> out.line(parameter + ";"));
    out.close(";");
    out.gap();
    out.line("// Every thread of the team runs this function.");
    out.open("static void run(dxt_team *team, const void *arguments)");
    out.line("const struct operands *operands = arguments;");
    for (String parameter : parameters()) {
      if (body.mentions(nameOf(parameter))) {
        out.line("const " + parameter + " = operands->" + nameOf(parameter) + ";");
      }
    }
    blocks()
        .forEach(
            (block, name) -> out.line("const dxt_int " + name + " = " + blockSize(block) + ";"));
    if (body.mentions("self")) {
      out.line("dxt_team *const self = dxt_self(team);");
    }
    out.paragraph(body);
    out.close();
    out.gap();
    entryPoint(out);
    return out.toString();
  }

  private void entryPoint(Listing out) {
    out.open(prototype());
    List<String> clashes =
        declareSizes((name, value) -> out.line("const dxt_int " + name + " = " + value + ";"));
    List<String> matrices = matrices();
    String type = matrices.get(0) + ".type";
    matrices.forEach(matrix -> clashes.add("!dxt_valid(" + matrix + ", " + type + ")"));
    out.open("if (" + wrap(clashes, " ||", 6) + ")");
    out.line("return DXT_BAD_OPERANDS;");
    out.close();
    String values = parameters().stream().map(Printer::nameOf).collect(joining(", "));
    out.line("const struct operands operands = {" + values + "};");
    if (!buffers.isEmpty()) {
      out.open("static const dxt_buffer buffers[] =");
      buffers.forEach(out::line);
      out.close(";");
    }
    out.line(
        "return dxt_run(%s, run, &operands, %s, %s);"
            .formatted(type, buffers.isEmpty() ? "0" : "buffers", buffers.size()));
    out.close();
  }

  /** Every block size is a whole number of tiles, so that loops can split packed operands. */
  private String blockSize(Block block) {
    String own =
        CACHE_BLOCKS.contains(block.name())
            ? "dxt_block_size(team, DXT_" + block.name() + ")"
            : "dxt_whole_tiles(team, " + (long) block.value() + ")";
    return block
        .within()
        .map(outer -> "dxt_min(" + own + ", " + blockName(outer) + ")")
        .orElse(own);
  }

  private static String team(Scope scope) {
    return scope.oneThread() ? "self" : "team";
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
  protected String extent(String variable, int axis) {
    return variable + (axis == 0 ? ".rows" : ".columns");
  }

  @Override
  protected String temporary(String stem, Call call, Scope scope) {
    return scope.names().local(stem + "_packed");
  }

  @Override
  protected String matrix(Node value, Scope scope) {
    String matrix = scope.variable(value);
    for (String view : Order.of(value.type()).views()) {
      matrix = "dxt_" + view + "(" + matrix + ")";
    }
    return matrix;
  }

  @Override
  protected void open(Sweep sweep, Scope outer, Scope inner) {
    Loop.Header header = sweep.header();
    if (sweep.extent().isEmpty()) {
      body.open(header.mode().isPresent() ? "if (dxt_elected(" + team(outer) + "))" : "");
      return;
    }
    String i = sweep.index();
    String block = blockName(header.range().orElseThrow().block());
    String advance =
        header.mode().isPresent()
            ? "dxt_claim(" + team(outer) + ", &" + i + ")"
            : (header.backward() ? "dxt_previous(&" : "dxt_next(&") + i + ")";
    body.open(
        "for (dxt_sweep %s = dxt_sweep_over(%s, %s); %s;)"
            .formatted(i, sweep.extent().get(), block, advance));
    for (View view : sweep.views()) {
      String ranges =
          view.parts().stream()
              .flatMapToInt(OptionalInt::stream)
              .mapToObj(part -> i + "." + PARTS.get(part))
              .collect(joining(", "));
      String function =
          view.parts().get(0).isEmpty()
              ? "columns"
              : view.parts().get(1).isEmpty() ? "rows" : "block";
      body.line(
          "const dxt_matrix %s = dxt_%s(%s, %s);"
              .formatted(view.name(), function, view.whole(), ranges));
    }
  }

  private Optional<Barriers> barriers(Scope scope) {
    return scope.oneThread()
        ? Optional.empty()
        : Optional.of(barriers.computeIfAbsent(scope.graph(), Barriers::of));
  }

  @Override
  protected void separate(Node step, Scope scope) {
    if (barriers(scope).filter(plan -> plan.before().contains(step)).isPresent()) {
      body.line("dxt_barrier(team);");
    }
  }

  @Override
  protected void finish(Sweep sweep, Scope inner) {
    if (barriers(inner).filter(Barriers::atEnd).isPresent()) {
      body.line("dxt_barrier(team);");
    }
  }

  @Override
  protected Optional<String> placeholder(String name, Node subject, Scope scope) {
    Type type = subject.type();
    return switch (name) {
      case "team" -> Optional.of(team(scope));
      case "buffer" -> Optional.of(buffer(subject, scope));
      case "diag" ->
          Optional.of(type.is("given") ? "diag" : type.is("unit") ? "DXT_UNIT" : "DXT_NON_UNIT");
      default -> Optional.empty();
    };
  }

  /** Workspace for a result, as large as the loops around it allow it to be. */
  private String buffer(Node result, Scope scope) {
    String bounds =
        result.type().sizes().stream().map(size -> "DXT_" + bound(size)).collect(joining(", "));
    buffers.add(
        "{"
            + (scope.oneThread() ? "DXT_PRIVATE" : "DXT_SHARED")
            + ", "
            + bounds
            + "},  // "
            + scope.variable(result));
    return "dxt_workspace(team, " + (buffers.size() - 1) + ")";
  }

  private static String bound(Size size) {
    return size.bounds().stream()
        .flatMap(
            block ->
                Stream.iterate(
                    Optional.of(block), Optional::isPresent, b -> b.flatMap(Block::within)))
        .map(block -> block.orElseThrow().name())
        .filter(CACHE_BLOCKS::contains)
        .findFirst()
        .orElseThrow(
            () -> new Refusal("a $buffer needs sizes within MC, KC or NC; add a 'requires'"));
  }
}
