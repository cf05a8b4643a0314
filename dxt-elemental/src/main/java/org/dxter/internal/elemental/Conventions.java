package org.dxter.internal.elemental;

import java.util.List;
import java.util.function.Function;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Program;

/** The lines by which printed code keeps promises of the BLAS and LAPACK that no formula states. */
final class Conventions {
  private final Program seed;

  Conventions(Program seed) {
    this.seed = seed;
  }

  /** Where a pivot can fail, tells our runtime what its position is to count from. */
  Listing origins(List<String> matrices) {
    boolean pivots =
        seed.graph().nested(Call.class).stream()
            .anyMatch(call -> call.operation().applies("inv", "chol", "lu"));
    return pivots
        ? onRuntime(
            "const Origins origins{&%s};  // errors count positions from here"
                .formatted(String.join(", &", matrices)))
        : new Listing(0);
  }

  /** What ends a function, given how it spells each of the seed's operands. */
  Listing ending(Function<Node, String> spelling) {
    Listing out = new Listing(1);
    seed.graph().results().stream()
        .map(Node::home)
        .filter(home -> seed.operands().containsValue(home) && home.type().is("hermitian"))
        .forEach(home -> out.line("MakeDiagonalReal(" + spelling.apply(home) + ");"));
    return out;
  }

  /** A line that needs something which Elemental itself lacks. */
  private static Listing onRuntime(String line) {
    Listing out = new Listing(0);
    List.of("#ifdef DXTER_EL_HPP", "  " + line, "#endif").forEach(out::line);
    return out;
  }
}
