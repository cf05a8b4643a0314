package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.dxter.internal.codegen.print.ArrayCode;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.dla.matrix.Matrices;

/** The parameters of a seed's entry point, and the arguments that pass them on. */
record Parameters(Program program, Scope top) {
  private static final String MATRIX = "dxt_matrix ";

  List<String> declarations() {
    List<String> parameters =
        new ArrayList<>(
            Operands.takeDiagonal(program.operands().values())
                ? List.of("dxt_diag diag")
                : List.of());
    for (Node.Parameter operand : program.operands().values()) {
      parameters.add(BlisPrinter.declared(operand) + top.variable(operand));
    }
    return parameters;
  }

  /** The head of a function that takes them. */
  String byValue(String name) {
    return head("int " + name, declarations());
  }

  /** The same with pointers to the matrices, which a tiny call has no time to copy. */
  String byAddress(String name) {
    return head(
        "int " + name,
        Lists.transform(declarations(), each -> each.replace(MATRIX, "const " + MATRIX + "*")));
  }

  /** A function's head, from all that stands before its bracket. */
  static String head(String start, List<String> parameters) {
    return start + "(" + Listing.wrap(parameters, ",", start.length() + 1) + ")";
  }

  String arguments() {
    return arguments("");
  }

  /** With an operator before each matrix. */
  String arguments(String operator) {
    return declarations().stream()
        .map(each -> (each.startsWith(MATRIX) ? operator : "") + Printer.nameOf(each))
        .collect(joining(", "));
  }

  /**
   * The operands as a kernel of the target c takes them.
   *
   * @param member what selects a member of a matrix, which may be a pointer
   */
  List<String> kernelArguments(ArrayCode kernel, Element type, String member, List<String> sizes) {
    List<String> all =
        new ArrayList<>(
            Operands.takeDiagonal(program.operands().values())
                ? List.of("diag == DXT_UNIT")
                : List.of());
    all.addAll(sizes);
    for (Node.Parameter operand : program.operands().values()) {
      Type own = operand.type();
      String entry = own.is("pivots") ? "int" : own.is("real") ? type.real() : type.entry();
      String name = top.variable(operand);
      all.add(
          Matrices.isScalar(own)
              ? "(%s)%s".formatted(entry, name)
              : "(%s *)%s%sdata".formatted(entry, name, member));
      if (kernel.hasStride(operand)) {
        all.add(name + member + "column_step");
      }
    }
    return all;
  }
}
