package org.dxter.internal.codegen.folder;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/** Prints a seed's steps for {@code eigen.hpp}, which has each in several of Eigen's spellings. */
final class EigenPeer {
  static final String HEADER = "eigen.hpp";

  /** Above this order, Eigen advises against fixed sizes, and lazy products have long lost. */
  private static final int MOST_FIXED = 48;

  private static final Set<String> SUMS = Set.of("axpy", "axpyt", "axpy_full");
  private static final Set<String> ALGEBRA =
      Set.of("+", "-", "*", "inv", "transpose", Expr.ADJOINT, Expr.NEGATE);
  private static final List<Declaration> SPELLINGS =
      Reader.read(
          List.of(
              new Source(
                  "the peer",
                  """
                  spelling number(x) code "T($x)"
                  spelling conj(x) code "Eigen::numext::conj($x)"
                  """)));

  private final Generated generated;
  private final Program seed;
  private final List<Call> steps;

  EigenPeer(Generated generated) {
    this.generated = generated;
    this.seed = generated.seed();
    this.steps = Schedule.of(seed.graph()).stream().map(Call.class::cast).toList();
    String header = Bundle.files("harness", HEADER).getOrDefault(HEADER, "");
    for (Call step : steps) {
      boolean symmetric = step.operandTypes().stream().anyMatch(type -> type.is("symmetric"));
      if (!header.contains("void " + step.operation().name() + "(")
          || (symmetric && generated.settings().isComplex())) {
        throw new Diagnostic(
            seed.seed().location(),
            "Eigen has no call for %s to race %s with; 'verify --native' runs it"
                .formatted(step, seed.name()));
      }
    }
  }

  /** The values of {@code Style} that are worth a race. */
  List<String> styles() {
    return generated.sizes().values().stream().allMatch(size -> size <= MOST_FIXED)
        ? List.of("views", "dense", "lazy")
        : List.of("views", "dense");
  }

  /** A file with a function for each style, whose name is the prefix and the style. */
  String source(String prefix) {
    Listing out = new Listing(0);
    out.line("#include <complex>");
    String real = generated.settings().isSingle() ? "float" : "double";
    out.line(
        "using T = %s;"
            .formatted(generated.settings().isComplex() ? "std::complex<" + real + ">" : real));
    out.line("#include \"" + HEADER + "\"");
    out.line("using namespace peer;");
    for (String style : styles()) {
      out.gap();
      // Inlining all of it gains Eigen up to a quarter.
      out.open("extern \"C\" __attribute__((flatten)) " + BatchCaller.head(prefix + style, seed));
      out.line("Steps<Style::%s, %s> steps;".formatted(style, isAlgebra()));
      seed.temporaries().values().forEach(each -> out.line(declaration(each)));
      out.open("for (long p = 0; p < dxt_0.count; p++)");
      seed.operands().values().forEach(each -> out.line(declaration(each)));
      steps.stream().filter(step -> !isOverwritten(step)).forEach(step -> out.line(code(step)));
      out.close();
      out.line("return steps.failed;");
      out.close();
    }
    return out.toString();
  }

  /** A seed that names a triangle or a factorization may leave the other triangle behind. */
  private boolean isAlgebra() {
    return seed.seed().body().stream()
        .flatMap(statement -> Program.requireAssignment(statement).value().functions())
        .allMatch(ALGEBRA::contains);
  }

  private String declaration(Node.Parameter variable) {
    int index = variable.index();
    if (Matrices.isScalar(variable.type())) {
      return "const T x%s = *static_cast<T*>(dxt_%1$s.data);".formatted(index);
    }
    List<Size> sizes = variable.type().sizes();
    String shape = fixed(sizes.get(0)) + ", " + (sizes.size() > 1 ? fixed(sizes.get(1)) : "1");
    String extents =
        BatchCaller.rows(variable, generated) + ", " + BatchCaller.columns(variable, generated);
    return index < seed.operands().size()
        ? "auto x%s = operand<%s>(dxt_%1$s, p, %s);".formatted(index, shape, extents)
        : "Matrix<%2$s> x%1$s; x%1$s.resize(%3$s);".formatted(index, shape, extents);
  }

  private String fixed(Size size) {
    long value = BatchCaller.value(size, generated);
    return value <= MOST_FIXED && size.atoms().allMatch(atom -> atom.constant().isPresent())
        ? "" + value
        : "Dynamic";
  }

  /** A seed copies by clearing and adding, where a user assigns. */
  private static boolean isCopy(Call step) {
    return SUMS.contains(step.operation().name())
        && step.overwritten().get(0) instanceof Call before
        && before.operation().name().equals("scale")
        && before.operands().get(0).equals(new Node.Literal(0));
  }

  private boolean isOverwritten(Call step) {
    List<Call> users =
        seed.graph().nodes(Call.class).stream()
            .filter(each -> each.inputs().contains(step))
            .toList();
    return users.size() == 1 && isCopy(users.get(0)) && users.get(0).overwritten().contains(step);
  }

  private String code(Call step) {
    return step.operands().stream()
        .map(this::operand)
        .collect(
            joining(
                ", ", "steps." + (isCopy(step) ? "copy" : step.operation().name()) + "(", ");"));
  }

  private String operand(Node value) {
    Type type = value.type();
    if (value instanceof Node.Literal number && Set.of(-1.0, 0.0, 1.0).contains(number.value())) {
      return "Number<" + (int) number.value() + ">()";
    } else if (Matrices.isScalar(type)) {
      return Spellings.of(generated.knowledge().typing(), SPELLINGS).scalar(value, EigenPeer::name);
    }
    String matrix =
        name(value)
            + Transposition.of(type).choose("", ".transpose()", ".adjoint()", ".conjugate()");
    if (type.is("matrix") || type.is("diagonal")) {
      return matrix;
    }
    return "part<%s%s>(%s)"
        .formatted(
            type.is("lower") ? "Lower" : "Upper",
            !type.is("triangular") ? " | SelfAdjoint" : type.is("unit") ? " | UnitDiag" : "",
            matrix);
  }

  private static String name(Node value) {
    return "x" + ((Node.Parameter) value.home()).index();
  }
}
