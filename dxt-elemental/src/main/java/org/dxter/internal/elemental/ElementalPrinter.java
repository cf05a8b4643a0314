package org.dxter.internal.elemental;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Order;
import org.dxter.internal.dla.print.Listing;
import org.dxter.internal.dla.print.Printer;
import org.dxter.internal.dla.print.Scope;

/** Prints a C++ function template in Elemental's API. */
final class ElementalPrinter extends Printer {
  private static final String RESERVED =
      "T g diag El dxter Int Grid DistMatrix Range Min Blocksize LastOffset LogicError ALL"
          + " UnitOrNonUnit MC MR VC VR STAR NORMAL TRANSPOSE ADJOINT LEFT RIGHT LOWER UPPER UNIT"
          + " NON_UNIT";

  /** What Elemental calls the row indices and the column indices. */
  private static final ImmutableList<String> AXES = ImmutableList.of("Col", "Row");

  private final Listing temporaries = new Listing(1);
  private final Map<Graph, Alignments> alignments = new HashMap<>();
  private final Generated generated;
  private final String function;

  ElementalPrinter(Generated generated) {
    super(generated.best(), generated.knowledge().typing(), RESERVED);
    this.generated = generated;
    this.function = top.names().global(program.name());
  }

  String function() {
    return "dxter::" + function;
  }

  String file() {
    Listing sizes = new Listing(1);
    List<String> clashes =
        declareSizes((name, value) -> sizes.line("const Int " + name + " = " + value + ";"));
    List<String> matrices = matrices();
    matrices.stream().skip(1).forEach(matrix -> clashes.add(matrix + ".Grid() != g"));
    if (!clashes.isEmpty()) {
      sizes.open("if (" + wrap(clashes, " ||", 6) + ")");
      sizes.line("LogicError(\"" + program.name() + ": the operands do not conform\");");
      sizes.close();
    }
    print(top);
    signature().stream()
        .map(Printer::nameOf)
        .filter(name -> !body.mentions(name) && !sizes.mentions(name))
        .forEach(name -> sizes.line("(void)" + name + ";"));
    blocks()
        .forEach((block, name) -> sizes.line("const Int " + name + " = " + blockSize(block) + ";"));

    String machine = "a %s x %s grid".formatted(generated.parameter("r"), generated.parameter("c"));
    Listing out = generated.header(machine + ", with nb = " + generated.parameter(Elemental.BLOCK));
    String guard = "DXTER_" + Ascii.toUpperCase(function) + "_HPP";
    List.of("#ifndef " + guard, "#define " + guard).forEach(out::line);
    for (String line : List.of("#include <El.hpp>", "namespace dxter {", "using namespace El;")) {
      out.gap();
      out.line(line);
    }
    out.gap();
    out.line("template <typename T>");
    out.open("void " + function + "(" + wrap(signature(), ",", function.length() + 6) + ")");
    if (temporaries.mentions("g") || sizes.mentions("g")) {
      out.line("const Grid& g = " + matrices.get(0) + ".Grid();");
    }
    List.of(sizes, temporaries, body).forEach(out::paragraph);
    out.close();
    for (String line : List.of("}  // namespace dxter", "#endif")) {
      out.gap();
      out.line(line);
    }
    return out.toString();
  }

  private List<String> signature() {
    List<String> parameters =
        new ArrayList<>(takesDiagonal(program) ? List.of("UnitOrNonUnit diag") : List.of());
    for (Node.Parameter operand : program.operands().values()) {
      String matrix = program.writes(operand) ? "DistMatrix<T>& " : "const DistMatrix<T>& ";
      parameters.add((Matrices.isScalar(operand.type()) ? "T " : matrix) + top.variable(operand));
    }
    return parameters;
  }

  /** The main block size is the caller's to set; any other is as the knowledge base declares it. */
  private String blockSize(Block block) {
    String own =
        block.name().equals(Elemental.BLOCK) ? "Blocksize()" : "Int(" + (long) block.value() + ")";
    return block.within().map(outer -> "Min(" + own + ", " + blockName(outer) + ")").orElse(own);
  }

  @Override
  protected String number(Expr.Num value) {
    return "T(" + value + ")";
  }

  @Override
  protected String extent(String variable, int axis) {
    return variable + (axis == 0 ? ".Height()" : ".Width()");
  }

  @Override
  protected String temporary(String stem, Call call, Scope scope) {
    List<Dist> dists = Dist.of(call.type());
    String name = top.names().global(stem + "_" + dists.get(0) + "_" + dists.get(1));
    temporaries.line("DistMatrix<T, %s, %s> %s(g);".formatted(dists.get(0), dists.get(1), name));
    return name;
  }

  @Override
  protected void open(Sweep sweep, Scope outer, Scope inner) {
    if (sweep.extent().isEmpty()) {
      body.open("");
      return;
    }
    String k = sweep.index();
    String n = sweep.extent().get();
    String nb = blockName(sweep.header().range().orElseThrow().block());
    body.open(
        sweep.header().backward()
            ? "for (Int %1$s = %2$s > 0 ? LastOffset(%2$s, %3$s) : -1; %1$s >= 0; %1$s -= %3$s)"
                .formatted(k, n, nb)
            : "for (Int %1$s = 0; %1$s < %2$s; %1$s += %3$s)".formatted(k, n, nb));
    String b = inner.names().local("b");
    body.line("const Int %s = Min(%s, %s - %s);".formatted(b, nb, n, k));
    List<String> edges = List.of("0", k, k + " + " + b, n);
    Map<Integer, String> ranges = new TreeMap<>();
    for (View view : sweep.views()) {
      for (OptionalInt part : view.parts()) {
        part.ifPresent(p -> ranges.computeIfAbsent(p, key -> inner.names().local("ind" + p)));
      }
    }
    ranges.forEach(
        (part, name) ->
            body.line(
                "const Range<Int> %s(%s, %s);"
                    .formatted(name, edges.get(part), edges.get(part + 1))));
    for (View view : sweep.views()) {
      String indices =
          view.parts().stream()
              .map(p -> p.isPresent() ? ranges.get(p.getAsInt()) : "ALL")
              .collect(joining(", "));
      body.line("auto " + view.name() + " = " + view.whole() + "(" + indices + ");");
    }
  }

  /** Views move in every iteration, so a temporary is aligned anew each time. */
  @Override
  protected void prepare(Node step, Scope scope) {
    if (!(step instanceof Call call) || !call.isFresh()) {
      return;
    }
    String name = scope.variable(call);
    List<Dist> dists = Dist.of(call.type());
    Alignments plan = alignments.computeIfAbsent(scope.graph(), Alignments::new);
    Map<String, String> calls = new LinkedHashMap<>();
    for (int axis = 0; axis < 2; axis++) {
      Dist dist = dists.get(axis);
      if (dist != Dist.STAR) {
        String stride = name + "." + AXES.get(axis) + "Stride()";
        calls.put(
            AXES.get(axis) + "s",
            plan.anchor(call, dist.family())
                .map(anchor -> follow(anchor, dist, stride, scope))
                .orElse("(0)"));
      }
    }
    List<String> distinct = calls.values().stream().distinct().toList();
    if (distinct.size() == 1 && distinct.get(0).startsWith("With")) {
      body.line(name + ".Align" + distinct.get(0) + ";");
    } else {
      calls.forEach((axis, rest) -> body.line(name + ".Align" + axis + rest + ";"));
    }
  }

  /** The end of a call that aligns an axis. AlignWith takes VC from MC, but not MC from VC. */
  private static String follow(Node anchor, Dist dist, String stride, Scope scope) {
    int axis = Dist.axis(anchor.type(), dist.family());
    Dist model = Dist.of(anchor.type()).get(axis);
    if (model == dist || model == dist.family()) {
      return "With(" + scope.variable(anchor) + ")";
    }
    return "("
        + scope.variable(anchor)
        + "."
        + AXES.get(storageAxis(anchor, axis))
        + "Align() % "
        + stride
        + ")";
  }

  @Override
  protected Optional<String> placeholder(String name, Node subject, Scope scope) {
    Type type = subject.type();
    return switch (name) {
      case "op" ->
          Optional.of(Order.of(type).choose("NORMAL", "TRANSPOSE", "ADJOINT", ""))
              .filter(op -> !op.isEmpty());
      case "uplo" -> Optional.of(Matrices.storesLower(type) ? "LOWER" : "UPPER");
      case "diag" -> Optional.of(type.is("given") ? "diag" : type.is("unit") ? "UNIT" : "NON_UNIT");
      default -> Optional.empty();
    };
  }
}
