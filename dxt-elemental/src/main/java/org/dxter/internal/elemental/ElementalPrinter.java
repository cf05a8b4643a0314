package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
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
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Scalars;
import org.dxter.internal.dla.matrix.Transposition;

/** Prints a C++ function template in Elemental's API. */
final class ElementalPrinter extends Printer {
  private static final String RESERVED =
      "T g diag El dxter Int Grid DistMatrix Range Min Blocksize LastOffset LogicError ALL"
          + " UnitOrNonUnit MC MR VC VR STAR NORMAL TRANSPOSE ADJOINT LEFT RIGHT LOWER UPPER UNIT"
          + " NON_UNIT END Base Conj DistPermutation Origins origins Model Machine model shapes"
          + " ceiling cheapest Zeros MakeDiagonalReal";

  /** What Elemental calls the row indices and the column indices. */
  private static final ImmutableList<String> AXES = ImmutableList.of("Col", "Row");

  /** A loop that is being printed, and the name of the range of each of its parts. */
  private record Opened(Sweep sweep, Map<View.Span, String> ranges) {}

  private static final Dialect CPP =
      new Dialect(
          Map.of(
              "conj", "Conj(%s)",
              "real", "std::real(%s)",
              "imag", "std::imag(%s)",
              "abs", "std::abs(%s)",
              "sqrt", "std::sqrt(%s)",
              "hypot", "std::hypot(%s, %s)",
              "copysign", "std::copysign(%s, %s)"),
          "Base<T>(%s)",
          "T(%s)",
          Scalars.Sort.ELEMENT);

  private final Map<Scope, Opened> sweeps = new HashMap<>();
  private Listing temporaries = new Listing(1);
  private final Map<Graph, Alignments> alignments = new HashMap<>();
  private final Generated generated;
  private final Conventions conventions;
  private final String function;

  /** The suffix follows the seed's name in the function's. */
  ElementalPrinter(Generated generated, String suffix) {
    super(generated.best(), generated.knowledge().typing(), RESERVED);
    this.generated = generated;
    this.conventions = new Conventions(generated.seed());
    this.function = top.names().global(program.name() + suffix);
  }

  @Override
  protected String function() {
    return function;
  }

  Listing definition() {
    Listing sizes = new Listing(1);
    List<String> clashes =
        declareSizes((name, value) -> sizes.line("const Int " + name + " = " + value + ";"));
    List<String> matrices = matrices();
    Stream.concat(matrices.stream().skip(1), diagonals().stream())
        .forEach(matrix -> clashes.add(matrix + ".Grid() != g"));
    diagonals().forEach(name -> clashes.add(name + ".Width() != 1"));
    if (!clashes.isEmpty()) {
      sizes.open("if (" + wrap(clashes, " ||", 6) + ")");
      sizes.line("LogicError(\"" + program.name() + ": the operands do not conform\");");
      sizes.close();
    }
    for (Node.Parameter temporary : program.temporaries().values()) {
      List<Size> extents = temporary.type().sizes();
      temporaries.line("DistMatrix<T> %s(g);".formatted(top.variable(temporary)));
      body.line(
          "Zeros(%s, %s, %s);"
              .formatted(top.variable(temporary), size(extents.get(0)), size(extents.get(1))));
    }
    print(top);
    body.paragraph(conventions.ending(this::widened));
    signature().stream()
        .map(Printer::nameOf)
        .filter(name -> !body.mentions(name) && !sizes.mentions(name))
        .forEach(name -> sizes.line("(void)" + name + ";"));
    blocks(body)
        .forEach((block, name) -> sizes.line("const Int " + name + " = " + blockSize(block) + ";"));
    Listing out = opening();
    if (Stream.of(temporaries, sizes, body).anyMatch(part -> part.mentions("g"))) {
      out.line("const Grid& g = " + matrices.get(0) + ".Grid();");
    }
    List.of(sizes, conventions.origins(matrices), temporaries, body).forEach(out::paragraph);
    out.close();
    Listing all = new Listing(0);
    List.of(procedures, out).forEach(all::paragraph);
    return all;
  }

  /** The function that calls whichever of some winners costs least. */
  Listing choice(List<ElementalPrinter> printers) {
    Listing out = opening();
    List<String> winners = Lists.transform(printers, ElementalPrinter::function);
    String arguments = signature().stream().map(Printer::nameOf).collect(joining(", ", "(", ");"));
    for (ElementalPrinter kept : printers) {
      if (kept.generated.choice().isPresent()) {
        out.open("if (" + wrap(occasion(kept.generated), " &&", 6) + ")");
        out.line("return shapes::" + kept.function + arguments);
        out.close();
      }
    }
    if (winners.size() > 1) {
      String sizes =
          extents().values().stream().map(each -> ", " + each.iterator().next()).collect(joining());
      String grid = matrices().get(0) + ".Grid()";
      out.line("const Model model = shapes::ModelFor<T>(" + grid + ");");
      out.line("const int cheapest = shapes::Cheapest(" + grid + ", {");
      winners.forEach(name -> out.line("    shapes::" + name + "_cost(model" + sizes + "),"));
      out.line("});");
    }
    for (int i = 1; i < winners.size(); i++) {
      out.line("if (cheapest == " + (i + 1) + ") return shapes::" + winners.get(i) + arguments);
    }
    out.line("shapes::" + winners.get(0) + arguments);
    out.close();
    return out;
  }

  /** A choice from a profile serves its own grid, at sizes near those that were measured. */
  private List<String> occasion(Generated kept) {
    List<Integer> grid = Headers.sides(kept.workers());
    String g = matrices().get(0) + ".Grid()";
    List<String> tests =
        new ArrayList<>(
            List.of(g + ".Height() == " + grid.get(0), g + ".Width() == " + grid.get(1)));
    tests.add((kept.settings().isComplex() ? "!" : "") + "std::is_same<T, Base<T>>::value");
    kept.sizes()
        .forEach(
            (name, n) ->
                tests.add(
                    "std::abs(std::log2(%s / %s.0)) <= 0.5"
                        .formatted(size(new Size.Symbol(name)), n)));
    return tests;
  }

  private Listing opening() {
    return opening(function, signature());
  }

  private static Listing opening(String name, List<String> parameters) {
    Listing out = new Listing(0);
    out.line("template <typename T>");
    out.open("void " + name + "(" + wrap(parameters, ",", name.length() + 6) + ")");
    return out;
  }

  private List<String> signature() {
    List<String> parameters =
        new ArrayList<>(takesDiagonal(program) ? List.of("UnitOrNonUnit diag") : List.of());
    for (Node.Parameter operand : program.operands().values()) {
      String type =
          operand.type().is("real") ? "Base<T> " : declared(operand, program.writes(operand));
      parameters.add(type + top.variable(operand));
    }
    return parameters;
  }

  /**
   * The main block size is the caller's to set, unless it was measured; any other is as the
   * knowledge base declares it.
   */
  private String blockSize(Block block) {
    String main =
        generated.choice().map(choice -> "Int(" + choice.block() + ")").orElse("Blocksize()");
    String own = block.name().equals(Elemental.BLOCK) ? main : "Int(" + (long) block.value() + ")";
    return block.within().map(outer -> "Min(" + own + ", " + blockName(outer) + ")").orElse(own);
  }

  @Override
  protected String number(Expr.Num value) {
    return "T(" + value + ")";
  }

  @Override
  protected String conjugate(String scalar) {
    return "Conj(" + scalar + ")";
  }

  @Override
  protected Dialect dialect() {
    return CPP;
  }

  @Override
  protected String scalarType() {
    return "T";
  }

  @Override
  protected String least(String one, String other) {
    return "Min(" + one + ", " + other + ")";
  }

  @Override
  protected Listing define(Procedure procedure, Scope inner, Supplier<Listing> statements) {
    Listing callers = temporaries;
    temporaries = new Listing(1);
    List<String> parameters = new ArrayList<>();
    context(procedure, inner).forEach(name -> parameters.add("UnitOrNonUnit " + name));
    List<Node.Parameter> written = procedure.loop().written();
    procedure
        .parameters()
        .forEach(
            (name, operand) -> parameters.add(declared(operand, written.contains(operand)) + name));
    Listing code = statements.get();
    Listing out = opening(procedure.name(), parameters);
    if (temporaries.mentions("g") || code.mentions("g")) {
      String matrix =
          Maps.filterValues(procedure.parameters(), each -> Matrices.isMatrix(each.type()))
              .keySet()
              .iterator()
              .next();
      out.line("const Grid& g = " + matrix + ".Grid();");
    }
    blocks(code)
        .forEach((block, name) -> out.line("const Int " + name + " = " + blockSize(block) + ";"));
    List.of(temporaries, code).forEach(out::paragraph);
    out.close();
    temporaries = callers;
    return out;
  }

  /** Every process runs the routine on its own copy of the operands. */
  @Override
  protected Listing define(String name, Loop routine) {
    Unblocked.Signature signature = Unblocked.signature(routine);
    List<String> parameters =
        new ArrayList<>(signature.takesDiagonal() ? List.of("UnitOrNonUnit diag") : List.of());
    List<String> arguments = new ArrayList<>(signature.extents(this::extent));
    arguments.addAll(signature.takesDiagonal() ? List.of("diag == UNIT") : List.of());
    signature
        .operands()
        .forEach(
            (operand, value) -> {
              boolean written = routine.overwritten().contains(value);
              parameters.add(declared(value, written) + operand);
              if (Matrices.isScalar(value.type())) {
                arguments.add(operand);
              } else if (Matrices.isMatrix(value.type()) && Dist.families(value.type()).isEmpty()) {
                arguments.add(
                    operand + (written ? ".Matrix().Buffer()" : ".LockedMatrix().LockedBuffer()"));
                arguments.add(operand + ".LockedMatrix().LDim()");
              } else {
                throw new Diagnostic(
                    "an unblocked routine takes scalars and [*,*] matrices, and not "
                        + value.type());
              }
            });
    Listing out = new Listing(0);
    out.line("template <typename T>");
    Unblocked.Language language =
        new Unblocked.Language("T", "std::ptrdiff_t", "Min<std::ptrdiff_t>(%s, %s)", CPP);
    out.append(Unblocked.definition("void " + name, routine, language));
    Listing wrapper = opening(name, parameters);
    wrapper.line(name + "(" + String.join(", ", arguments) + ");");
    wrapper.close();
    out.paragraph(wrapper);
    return out;
  }

  private static String declared(Node operand, boolean written) {
    Type type = operand.type();
    if (Matrices.isScalar(type)) {
      return "T ";
    }
    List<Dist> dists = Matrices.isMatrix(type) ? Dist.stored(type) : List.of(Dist.MC, Dist.MR);
    String matrix =
        dists.equals(List.of(Dist.MC, Dist.MR))
            ? "DistMatrix<T>& "
            : "DistMatrix<T, %s, %s>& ".formatted(dists.get(0), dists.get(1));
    return (written ? "" : "const ") + (type.is("pivots") ? "DistPermutation& " : matrix);
  }

  @Override
  protected List<String> context(Procedure procedure, Scope caller) {
    return procedure.parameters().values().stream().anyMatch(each -> each.type().is("given"))
        ? List.of("diag")
        : List.of();
  }

  @Override
  protected String widened(Node operand) {
    String variable = top.variable(operand);
    return operand.type().is("real") ? "T(" + variable + ")" : variable;
  }

  @Override
  protected String extent(String variable, int axis) {
    return variable + (axis == 0 ? ".Height()" : ".Width()");
  }

  @Override
  protected String temporary(String stem, Call call, Scope scope) {
    List<Dist> dists = Dist.stored(call.type());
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
    if (sweep.header().range().orElseThrow().peeled()) {
      throw new Diagnostic(sweep.header().rule() + ": target elemental cannot print a peel");
    }
    String k = sweep.index();
    String n = sweep.extent().get();
    for (View view : pivots(sweep)) {
      if (sweep.header().backward()
          || !view.parts().get(0).equals(Optional.of(new View.Span(1, 1, false)))
          || outer != top
          || readsUnset(inner.graph())) {
        throw new Diagnostic(
            sweep.header().rule()
                + ": pivots can only be set, block by block, in an outermost forward sweep");
      }
      Node control = sweep.loop().inputs().get(0);
      boolean square =
          control.type().sizes().get(0).equals(sweep.header().range().orElseThrow().extent());
      body.line(
          "%s.MakeIdentity(%s);"
              .formatted(view.whole(), square ? n : extent(outer.variable(control), 0)));
      body.line("%s.ReserveSwaps(%s);".formatted(view.whole(), n));
    }

    String nb = blockName(sweep.header().range().orElseThrow().block());
    String b = inner.names().local("b");
    List<String> edges = List.of("0", k, k + " + " + b, n);
    if (sweep.header().range().orElseThrow().halved()) {
      body.line("const Int %1$s = (%2$s + 2 * %3$s - 1) / (2 * %3$s) * %3$s;".formatted(b, n, nb));
      edges = List.of("0", "0", b, n);
    } else {
      body.open(
          sweep.header().backward()
              ? "for (Int %1$s = %2$s > 0 ? LastOffset(%2$s, %3$s) : -1; %1$s >= 0; %1$s -= %3$s)"
                  .formatted(k, n, nb)
              : "for (Int %1$s = 0; %1$s < %2$s; %1$s += %3$s)".formatted(k, n, nb));
      body.line("const Int %s = Min(%s, %s - %s);".formatted(b, nb, n, k));
    }
    Map<View.Span, String> ranges =
        new TreeMap<>(
            Comparator.comparing(ElementalPrinter::label).thenComparing(View.Span::beyond));
    sweeps.put(inner, new Opened(sweep, ranges));
    for (View view : sweep.views()) {
      for (Optional<View.Span> part : view.parts()) {
        part.ifPresent(
            span -> ranges.computeIfAbsent(span, key -> inner.names().local("ind" + label(span))));
      }
    }
    for (Map.Entry<View.Span, String> range : ranges.entrySet()) {
      View.Span span = range.getKey();
      body.line(
          "const Range<Int> %s(%s, %s);"
              .formatted(
                  range.getValue(),
                  edges.get(span.first()),
                  span.beyond() ? "END" : edges.get(span.last() + 1)));
    }
    for (View view : sweep.views()) {
      String indices =
          view.parts().stream()
              .map(p -> p.isPresent() ? ranges.get(p.get()) : "ALL")
              .collect(joining(", "));
      body.line(
          view.type().is("pivots")
              ? "DistPermutation " + view.name() + "(g);"
              : "auto " + view.name() + " = " + view.whole() + "(" + indices + ");");
    }
  }

  private static String label(View.Span span) {
    return span.first() == span.last() ? "" + span.first() : span.first() + "" + span.last();
  }

  /** A permutation has no views. The swaps of each block are made apart, and then appended. */
  @Override
  protected void finish(Sweep sweep, Scope inner) {
    for (View view : pivots(sweep)) {
      body.gap();
      body.line("%s.SwapSequence(%s, %s);".formatted(view.whole(), view.name(), sweep.index()));
    }
  }

  /** Whether a body reads the pivots that came into it. */
  private static boolean readsUnset(Graph body) {
    return body.nodes().stream()
        .anyMatch(
            step ->
                step.inputs().stream()
                    .filter(
                        input -> input instanceof Node.Parameter block && !block.part().isEmpty())
                    .anyMatch(
                        input -> input.type().is("pivots") && !step.overwritten().contains(input)));
  }

  private static List<View> pivots(Sweep sweep) {
    return sweep.views().stream().filter(view -> view.type().is("pivots")).toList();
  }

  /** A view of a block together with all that lies below it. */
  private String stack(Node block, Scope scope) {
    Opened loop = requireNonNull(sweeps.get(scope));
    String name = scope.variable(block);
    View view =
        loop.sweep().views().stream().filter(v -> v.name().equals(name)).findFirst().orElseThrow();
    String stack = scope.names().local(name + "_stack");
    String columns = loop.ranges().get(view.parts().get(1).orElseThrow());
    body.line(
        "auto %s = %s(Range<Int>(%s, END), %s);"
            .formatted(stack, view.whole(), loop.sweep().index(), columns));
    return stack;
  }

  /** Views move in every iteration, so a temporary is aligned anew each time. */
  @Override
  protected void prepare(Node step, Scope scope) {
    if (!(step instanceof Call call) || !call.isFresh() || Matrices.isScalar(call.type())) {
      return;
    }
    String name = scope.variable(call);
    List<Dist> dists = Dist.stored(call.type());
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
          Optional.of(Transposition.of(type).choose("NORMAL", "TRANSPOSE", "ADJOINT", ""))
              .filter(op -> !op.isEmpty());
      case "uplo" -> Optional.of(Conventions.uplo(type));
      case "diag" -> Optional.of(Conventions.diag(type));
      case "clear" -> Optional.of(Conventions.clear(type, scope.variable(subject)));
      case "stack" -> Optional.of(stack(subject, scope));
      default -> Optional.empty();
    };
  }
}
