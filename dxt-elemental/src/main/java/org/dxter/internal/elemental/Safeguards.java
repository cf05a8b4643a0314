package org.dxter.internal.elemental;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.dla.matrix.Matrices;

/** The lines by which printed code keeps promises of the BLAS and LAPACK that no formula states. */
final class Safeguards {
  private final Program seed;
  private final Map<Loop, String> equilibrations = new HashMap<>();

  Safeguards(Program seed) {
    this.seed = seed;
  }

  /** Where a pivot can fail, tells our runtime what its position is to count from. */
  Listing origins(List<String> matrices) {
    boolean pivots =
        seed.graph().nodes(Call.class).stream()
            .anyMatch(call -> call.operation().applies("inv", "chol", "lu"));
    return pivots
        ? onRuntime(
            "const Origins origins{&%s};  // errors count positions from here"
                .formatted(String.join(", &", matrices)))
        : new Listing(0);
  }

  /** Most algorithms for a triangle's inverse can overflow if its rows differ widely in scale. */
  Listing before(Loop loop, Scope outer) {
    if (loop.summary().filter(call -> call.operation().name().equals("triinv")).isEmpty()) {
      return new Listing(0);
    }
    Type type = loop.summary().orElseThrow().inputs().get(0).type();
    String name = outer.names().local("equilibration");
    equilibrations.put(loop, name);
    return onRuntime(
        "const Equilibration %s(%s, %s, %s);"
            .formatted(name, uplo(type), diag(type), outer.variable(loop.overwritten().get(0))));
  }

  Listing after(Loop loop) {
    String name = equilibrations.remove(loop);
    return name == null ? new Listing(0) : onRuntime(name + ".Undo();");
  }

  /** What ends a function, given how it spells each of the seed's operands. */
  Listing ending(Function<Node, String> spelling) {
    Listing out = new Listing(1);
    for (Node result : seed.graph().results()) {
      if (!seed.operands().containsValue(result.home())) {
        continue;
      }
      String name = spelling.apply(result.home());
      if (result.version() instanceof Call solve
          && solve.operation().name().matches("trsm_(left|right)")
          && solve.inputs().get(0) instanceof Node.Parameter alpha) {
        out.line("// Zero times a solution is zero, whatever the triangle holds.");
        out.line("if (%s == T(0)) Scale(T(0), %s);".formatted(spelling.apply(alpha), name));
      } else if (result.home().type().is("hermitian")) {
        out.line("MakeDiagonalReal(" + name + ");");
      }
    }
    return out;
  }

  /** A call that sets the stored triangle to zero, whatever it holds. */
  static String clear(Type type, String name) {
    return Matrices.storesLower(type)
        ? "MakeTrapezoidal(UPPER, " + name + ", 1)"
        : "MakeTrapezoidal(LOWER, " + name + ", -1)";
  }

  static String uplo(Type type) {
    return Matrices.storesLower(type) ? "LOWER" : "UPPER";
  }

  static String diag(Type type) {
    return type.is("given") ? "diag" : type.is("unit") ? "UNIT" : "NON_UNIT";
  }

  /** A line that needs something which Elemental itself lacks. */
  private static Listing onRuntime(String line) {
    Listing out = new Listing(0);
    List.of("#ifdef DXTER_EL_HPP", "  " + line, "#endif").forEach(out::line);
    return out;
  }
}
