package org.dxter.internal.codegen.driver;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Dialect;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/** Prints a function that computes a seed by one library call for each statement. */
final class ReferencePrinter extends Printer {
  ReferencePrinter(Generated generated) {
    super(generated.seed(), generated.knowledge().typing(), "T x library");
  }

  Listing definition(String name) {
    Listing out = new Listing(0);
    out.line("template <class T, class Library>");
    out.open("void " + name + "(Library& library, [[maybe_unused]] const harness::Problem<T>& x)");
    for (Node.Parameter operand : program.operands().values()) {
      if (Matrices.isScalar(operand.type())) {
        out.line(
            "[[maybe_unused]] const T %s = x.scalar(%s);"
                .formatted(top.variable(operand), operand.index()));
      }
    }
    print(top);
    out.paragraph(body);
    out.close();
    return out;
  }

  /** A call of a seed that no library has. */
  static Optional<Call> uncallable(Program seed) {
    return seed.graph().nodes(Call.class).stream()
        .filter(c -> !c.isView() && !callable(c))
        .findFirst();
  }

  private static boolean callable(Call call) {
    List<Type> operands = call.operandTypes();
    // Of the routines that fill in a Hermitian matrix, none transposes or takes a unit diagonal.
    boolean strict =
        call.operation().applies("full") && !call.operation().name().equals("axpy_full");
    return call.isInterface()
        && !call.isFresh()
        && !call.operation().code().isEmpty()
        && Transposition.of(call.type()) == Transposition.PLAIN
        && operands.stream().noneMatch(type -> Transposition.of(type) == Transposition.CONJUGATED)
        && (!strict
            || operands.stream()
                .allMatch(t -> Transposition.of(t) == Transposition.PLAIN && diag(t) == 'N'));
  }

  static char uplo(Type type) {
    return Matrices.storesLower(type) ? 'L' : 'U';
  }

  static char diag(Type type) {
    return type.is("given") ? 'G' : type.is("unit") ? 'U' : 'N';
  }

  @Override
  protected String matrix(Node value, Scope scope) {
    Type type = value.type();
    Transposition order = Transposition.of(type);
    Node.Parameter operand = (Node.Parameter) value.home();
    return "x.use(%s, '%s', '%s', '%s', harness::Kind::%s)"
        .formatted(
            operand.index(), order.choose('N', 'T', 'C', '?'), uplo(type), diag(type), type.kind());
  }

  @Override
  protected String number(Expr.Num value) {
    return "T(" + value + ")";
  }

  @Override
  protected String conjugate(String scalar) {
    return "harness::conjugate(" + scalar + ")";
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

  @Override
  protected String function() {
    return "reference";
  }

  @Override
  protected Dialect dialect() {
    throw new IllegalStateException("a seed has no arithmetic");
  }

  @Override
  protected String scalarType() {
    return "T";
  }

  @Override
  protected String least(String one, String other) {
    throw new IllegalStateException("a seed has no loop");
  }

  @Override
  protected Listing define(Procedure procedure, Scope inner, Supplier<Listing> statements) {
    throw new IllegalStateException("a seed has no loop");
  }

  @Override
  protected List<String> context(Procedure procedure, Scope caller) {
    throw new IllegalStateException("a seed has no loop");
  }

  @Override
  protected Listing define(String name, Loop routine) {
    throw new IllegalStateException("a seed has no loop");
  }
}
