package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Frames;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.codegen.print.Word;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;
import org.jspecify.annotations.Nullable;

/** Prints a C++ function template in Elemental's API. */
final class ElementalPrinter implements Frames.Functions {
  private final Map<Scope, Printer.Sweep> sweeps = new HashMap<>();
  private @Nullable Call current;
  private Listing temporaries = new Listing(1);
  private final Map<Graph, Alignments> alignments = new HashMap<>();
  private final Conventions conventions;
  private final String function;
  private final Program program;
  private final Spellings spellings;
  private final Printer printer;
  private final Scope top;

  /** The suffix follows the seed's name in the function's. */
  ElementalPrinter(Generated generated, String suffix) {
    this.program = generated.best();
    this.spellings =
        Spellings.of(generated.knowledge().typing())
            .with("measured", generated.choice().isPresent())
            .with("measured_block", Word.lazy(() -> "" + generated.choice().orElseThrow().block()));
    this.printer = new Printer(program, generated.stems(), spellings, this);
    this.top = printer.top();
    this.conventions = new Conventions(generated.seed());
    this.function = top.names().global(program.name() + suffix);
  }

  @Override
  public String function() {
    return function;
  }

  Listing definition() {
    Listing sizes = new Listing(1);
    Listing body = printer.body();
    List<String> clashes = printer.operands().declareSizes(sizes);
    List<String> matrices = printer.operands().matrices();
    Stream.concat(matrices.stream().skip(1), printer.operands().diagonals().stream())
        .forEach(matrix -> clashes.add(matrix + ".Grid() != g"));
    printer.operands().diagonals().forEach(name -> clashes.add(name + ".Width() != 1"));
    if (program.seed().real()) {
      sizes.line(
          "if (sizeof(T) != sizeof(Base<T>)) LogicError(\""
              + program.name()
              + ": the data must be real\");");
    }
    if (!clashes.isEmpty()) {
      sizes.open("if (" + Listing.wrap(clashes, " ||", 6) + ")");
      sizes.line("LogicError(\"" + program.name() + ": the operands do not conform\");");
      sizes.close();
    }
    for (Node.Parameter temporary : program.temporaries().values()) {
      List<Size> extents = temporary.type().sizes();
      if (temporary.type().is("pivots")) {
        temporaries.line("DistPermutation %s(g);".formatted(top.variable(temporary)));
        continue;
      }
      temporaries.line("DistMatrix<T> %s(g);".formatted(top.variable(temporary)));
      body.line(
          "Zeros(%s, %s, %s);"
              .formatted(top.variable(temporary), size(extents.get(0)), size(extents.get(1))));
    }
    printer.print(top);
    body.paragraph(conventions.ending(top::variable));
    signature().stream()
        .map(Printer::nameOf)
        .filter(name -> !body.mentions(name) && !sizes.mentions(name))
        .forEach(name -> sizes.line("(void)" + name + ";"));
    printer.blockSizes().declare(body, sizes);
    Listing out = opening();
    if (Stream.of(temporaries, sizes, body).anyMatch(part -> part.mentions("g"))) {
      out.line("const Grid& g = " + matrices.get(0) + ".Grid();");
    }
    List.of(sizes, conventions.origins(matrices), temporaries, body).forEach(out::paragraph);
    out.close();
    Listing all = new Listing(0);
    List.of(printer.definitions(), out).forEach(all::paragraph);
    return all;
  }

  /** The function that calls the winner which suits a call. */
  Listing choice(List<ElementalPrinter> winners, Dispatch dispatch) {
    Listing out = opening();
    String arguments = signature().stream().map(Printer::nameOf).collect(joining(", ", "(", ");"));
    if (winners.size() > 1) {
      String grid = printer.operands().matrices().get(0) + ".Grid()";
      out.line("const Model model = shapes::ModelFor<T>(" + grid + ");");
      dispatch.call(
          "int winner",
          "shapes::" + function + "_winner",
          each -> size(new Size.Symbol(each.name())),
          out);
      out.line("shapes::Agree(winner, " + grid + ");");
    }
    for (int i = 1; i < winners.size(); i++) {
      out.line(
          "if (winner == " + (i + 1) + ") return shapes::" + winners.get(i).function + arguments);
    }
    out.line("shapes::" + winners.get(0).function + arguments);
    out.close();
    return out;
  }

  private Listing opening() {
    return opening(function, signature());
  }

  private static Listing opening(String name, List<String> parameters) {
    Listing out = new Listing(0);
    out.line("template <typename T>");
    out.open("void " + name + "(" + Listing.wrap(parameters, ",", name.length() + 6) + ")");
    return out;
  }

  private List<String> signature() {
    List<String> parameters =
        new ArrayList<>(
            Operands.takeDiagonal(program.operands().values())
                ? List.of("UnitOrNonUnit diag")
                : List.of());
    for (Node.Parameter operand : program.operands().values()) {
      String type =
          operand.type().is("real") ? "Base<T> " : declared(operand, program.writes(operand));
      parameters.add(type + top.variable(operand));
    }
    return parameters;
  }

  private String size(Size size) {
    return printer.operands().size(size);
  }

  @Override
  public Listing define(Printer.Procedure procedure, Scope inner, Supplier<Listing> statements) {
    Listing callers = temporaries;
    temporaries = new Listing(1);
    List<String> parameters = new ArrayList<>();
    diagonal(procedure).forEach(name -> parameters.add("UnitOrNonUnit " + name));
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
    printer.blockSizes().declare(code, out);
    List.of(temporaries, code).forEach(out::paragraph);
    out.close();
    temporaries = callers;
    return out;
  }

  /** Every process runs the routine on its own copy of the operands. */
  @Override
  public Listing define(String name, Loop routine) {
    Unblocked.Signature signature = Unblocked.signature(routine);
    List<String> parameters =
        new ArrayList<>(signature.takesDiagonal() ? List.of("UnitOrNonUnit diag") : List.of());
    List<String> arguments = new ArrayList<>(signature.extents(printer.operands()::extent));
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
    out.append(Unblocked.definition("void " + name, routine, spellings.language('z')));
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

  private static List<String> diagonal(Printer.Procedure procedure) {
    return Operands.takeDiagonal(procedure.parameters().values()) ? List.of("diag") : List.of();
  }

  @Override
  public void call(Printer.Procedure procedure, List<Node> operands, Scope scope) {
    printer.call(procedure.name(), diagonal(procedure), operands, scope);
  }

  @Override
  public void call(String name, Unblocked.Signature routine, Scope scope) {
    List<String> context = routine.takesDiagonal() ? List.of("diag") : List.of();
    printer.call(name, context, routine.operands().values().asList(), scope);
  }

  @Override
  public String temporary(String stem, Node result, Scope scope) {
    List<Dist> dists = Dist.stored(result.type());
    // A name that is made from another temporary's drops the distribution in that.
    String name =
        top.names()
            .global(
                stem.replaceAll("(_(MC|MR|VC|VR|STAR)){2}(_v\\d+)?", "")
                    + "_"
                    + dists.get(0)
                    + "_"
                    + dists.get(1));
    temporaries.line("DistMatrix<T, %s, %s> %s(g);".formatted(dists.get(0), dists.get(1), name));
    return name;
  }

  @Override
  public Spellings open(Printer.Sweep sweep, Spellings common, Scope outer, Scope inner) {
    new PivotBlocks(printer, sweep).open(outer, inner);
    sweeps.put(inner, sweep);
    return common;
  }

  @Override
  public void finish(Printer.Sweep sweep, Scope inner) {
    new PivotBlocks(printer, sweep).finish();
  }

  @Override
  public Spellings placeholders(Spellings common, Scope scope) {
    return common.withBuiltIn(
        "stack",
        block ->
            Word.of(
                Stacks.declare(
                    (Node) block.fact(),
                    requireNonNull(current),
                    sweeps.get(scope),
                    scope,
                    printer.body())));
  }

  @Override
  public void prepare(Node step, Scope scope) {
    current = step instanceof Call call ? call : null;
    for (Node fresh : step instanceof Call call ? Matrices.temporaries(call) : List.<Node>of()) {
      Alignments plan = alignments.computeIfAbsent(scope.graph(), Alignments::new);
      AlignmentCalls.of(fresh, plan, scope).forEach(printer.body()::line);
    }
  }
}
