package org.dxter.internal.elemental;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.CostPrinter;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.elemental.Signature.Argument;

/** The entry point of a seed that no export runs. It takes its matrices as ScaLAPACK does. */
final class OwnEntry {
  private OwnEntry() {}

  /** Its arguments are any diagonal, the sizes, the operands, and {@code info}. */
  static Export of(Generated generated) {
    Program seed = generated.seed();
    List<Expr> passed = new ArrayList<>();
    if (Operands.takeDiagonal(seed.operands().values())) {
      passed.add(new Expr.Name("diag"));
    }
    List<Expr> arguments = new ArrayList<>(passed);
    CostPrinter.sizes(generated).forEach(size -> arguments.add(name(size)));
    List<Operand> operands = new ArrayList<>();
    seed.operands()
        .forEach(
            (written, operand) -> {
              Expr name = name(written);
              Operand.Spec type = spec(operand.type());
              operands.add(new Operand("" + name, type));
              passed.add(name);
              arguments.add(name);
              if (type.kind().equals("matrix")) {
                arguments.add(new Expr.Apply("descriptor", name));
              }
            });
    arguments.add(new Expr.Name("info"));
    String name =
        "dxter_p"
            + (seed.seed().real() ? "[sd]" : "?")
            + Ascii.toLowerCase(Headers.function(generated));
    Export.Step step =
        new Export.Step(seed.name(), passed, Optional.empty(), seed.seed().location());
    return new Export(List.of(name), arguments, operands, List.of(step), seed.seed().location());
  }

  /** A seed may use the words that mean something among an export's arguments. */
  private static Expr name(String word) {
    return new Expr.Name(Signature.WORDS.containsKey(word) ? word + "_own" : word);
  }

  private static Operand.Spec spec(Type type) {
    List<Expr> sizes = new ArrayList<>(Lists.transform(type.sizes(), OwnEntry::size));
    String kind = Matrices.isScalar(type) ? "scalar" : type.is("pivots") ? "pivots" : "matrix";
    if (kind.equals("matrix") && sizes.size() == 1) {
      sizes.add(new Expr.Num(1));
    }
    return new Operand.Spec(
        new Expr.Name(kind), sizes, type.is("real") ? List.of(new Expr.Name("real")) : List.of());
  }

  private static Expr size(Size size) {
    List<Expr> operands = Lists.transform(size.operands(), OwnEntry::size);
    if (size.constant().isPresent()) {
      return new Expr.Num(size.constant().getAsInt());
    } else if (size instanceof Size.Min) {
      return new Expr.Apply("min", operands);
    } else if (size instanceof Size.Excess) {
      return new Expr.Apply("max", new Expr.Apply("-", operands), new Expr.Num(0));
    }
    return size.isAtom()
        ? name("" + size)
        : operands.stream().reduce((a, b) -> new Expr.Apply("+", a, b)).orElse(new Expr.Num(0));
  }

  /** The declaration in C of an entry point for one type. Complex numbers go by any address. */
  static String prototype(String symbol, char type, Signature signature) {
    String real = "sc".indexOf(type) >= 0 ? "float" : "double";
    String entry = "sd".indexOf(type) >= 0 ? real : "void";
    return signature.all().stream()
        .flatMap(argument -> parameters(argument, signature, real, entry))
        .collect(joining(", ", "void " + symbol + "_(", ");"));
  }

  private static Stream<String> parameters(
      Argument argument, Signature signature, String real, String entry) {
    return switch (argument.role()) {
      case OPTION, DIAG -> Stream.of(argument.isLetter() ? "const char*" : "const int*");
      case SIZE, LWORK -> Stream.of("const int*");
      case DESCRIPTOR -> Stream.of("const int*", "const int*", "const int*");
      case INFO, PIVOTS -> Stream.of("int*");
      case SCALAR -> Stream.of("const " + (signature.isReal(argument.name()) ? real : entry) + "*");
      case REALS -> Stream.of(real + "*");
      case MATRIX, VECTOR, WORK -> Stream.of(entry + "*");
    };
  }
}
