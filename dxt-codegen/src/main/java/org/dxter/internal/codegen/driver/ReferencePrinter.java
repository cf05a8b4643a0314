package org.dxter.internal.codegen.driver;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.print.Word;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/** Prints a function that computes a seed by one library call for each statement. */
final class ReferencePrinter {
  private static final List<Declaration> SPELLINGS =
      Reader.read(
          List.of(
              new Source(
                  "the reference",
                  """
                  spelling number(x) code "T($x)"
                  spelling conj(x) code "harness::conjugate($x)"
                  """)));

  private ReferencePrinter() {}

  static Listing definition(String name, Generated generated) {
    Spellings spellings = Spellings.of(generated.knowledge().typing(), SPELLINGS);
    Listing out = new Listing(0);
    out.line("template <class T, class Library>");
    out.open("void " + name + "(Library& library, [[maybe_unused]] const harness::Problem<T>& x)");
    for (Node step : Schedule.of(generated.seed().graph())) {
      spellings
          .code(
              (Call) step,
              value -> new Word(() -> operand(value, spellings), value, "", false),
              fact -> new Word(fact::toString, fact, "", false))
          .forEach(out::line);
    }
    out.close();
    return out;
  }

  /** A call of a seed that no library has. */
  static Optional<Call> uncallable(Program seed) {
    return seed.graph().nested(Call.class).stream()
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

  private static String operand(Node value, Spellings spellings) {
    Type type = value.type();
    if (Matrices.isScalar(type)) {
      return spellings.scalar(value, each -> "x.scalar(" + index(each) + ")");
    }
    char order = Transposition.of(type).choose('N', 'T', 'C', '?');
    return "x.use(%s, '%s', '%s', '%s', harness::Kind::%s)"
        .formatted(index(value), order, uplo(type), diag(type), type.kind());
  }

  private static int index(Node value) {
    return ((Node.Parameter) value.home()).index();
  }
}
