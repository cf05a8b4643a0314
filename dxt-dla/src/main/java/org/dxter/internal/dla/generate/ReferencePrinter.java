package org.dxter.internal.dla.generate;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Order;
import org.dxter.internal.dla.print.Listing;
import org.dxter.internal.dla.print.Printer;
import org.dxter.internal.dla.print.Scope;

/**
 * Prints {@code seed.hpp}, which tells a native driver a seed's operands, how to compute it by
 * separate library calls, and how to call the generated function.
 */
final class ReferencePrinter extends Printer {
  private ReferencePrinter(Program seed, Typing typing) {
    super(seed, typing, "T x library");
  }

  static String print(Generated generated, String function) {
    return new ReferencePrinter(generated.seed(), generated.knowledge().typing()).file(function);
  }

  private String file(String function) {
    Listing out = new Listing(0);
    out.line("#include \"harness.hpp\"");
    out.open("inline harness::Seed describe()");
    out.line("return {" + program.sizes().size() + ", {");
    program.operands().forEach((name, operand) -> out.line("  " + spec(name, operand) + ","));
    out.line("}};");
    out.close();

    out.line("template <class T, class Library>");
    out.open("void reference(Library& library, [[maybe_unused]] const harness::Problem<T>& x)");
    List<String> arguments =
        new ArrayList<>(takesDiagonal(program) ? List.of("x.diag()") : List.of());
    for (Node.Parameter operand : program.operands().values()) {
      boolean scalar = Matrices.isScalar(operand.type());
      String access = (scalar ? "x.scalar(" : "x.matrix(") + operand.index() + ")";
      arguments.add(access);
      if (scalar) {
        out.line("[[maybe_unused]] const T " + top.variable(operand) + " = " + access + ";");
      }
    }
    program.graph().nodes(Call.class).forEach(this::requireLibraryCall);
    print(top);
    out.paragraph(body);
    out.close();

    out.line("template <class Operands>");
    out.open("auto generated(Operands& x)");
    out.line("return " + function + "(" + String.join(", ", arguments) + ");");
    out.close();
    return out.toString();
  }

  private void requireLibraryCall(Call call) {
    boolean callable =
        call.isInterface()
            && !call.isFresh()
            && !call.operation().code().isEmpty()
            && Order.of(call.type()) == Order.PLAIN
            && call.operandTypes().stream().noneMatch(type -> Order.of(type) == Order.CONJUGATED);
    if (!call.isView() && !callable) {
      throw new Refusal(
          program.seed().place(),
          "no BLAS or LAPACK call computes " + call + " to compare with; verify without --native");
    }
  }

  private String spec(String name, Node.Parameter operand) {
    Type type = operand.type();
    List<Integer> sizes =
        type.sizes().stream().map(size -> program.sizes().indexOf(size.toString())).toList();
    return "{\"%s\", harness::Kind::%s, '%s', '%s', %s, %s, %s}"
        .formatted(
            name,
            type.kind(),
            uplo(type),
            diag(type),
            Iterables.getFirst(sizes, -1),
            Iterables.getLast(sizes, -1),
            program.writes(operand));
  }

  private static char uplo(Type type) {
    return Matrices.storesLower(type) ? 'L' : 'U';
  }

  private static char diag(Type type) {
    return type.is("given") ? 'G' : type.is("unit") ? 'U' : 'N';
  }

  @Override
  protected String matrix(Node value, Scope scope) {
    Type type = value.type();
    Order order = Order.of(type);
    Node.Parameter operand = (Node.Parameter) value.home();
    return "x.use(%s, '%s', '%s', '%s')"
        .formatted(operand.index(), order.choose('N', 'T', 'C', '?'), uplo(type), diag(type));
  }

  @Override
  protected String number(Expr.Num value) {
    return "T(" + value + ")";
  }

  @Override
  protected String extent(String variable, int axis) {
    throw new IllegalStateException("a seed has no loop");
  }

  @Override
  protected void open(Sweep sweep, Scope outer, Scope inner) {
    throw new IllegalStateException("a seed has no loop");
  }

  @Override
  protected String temporary(String stem, Call call, Scope scope) {
    return stem;
  }

  @Override
  protected Optional<String> placeholder(String name, Node subject, Scope scope) {
    return Optional.empty();
  }
}
