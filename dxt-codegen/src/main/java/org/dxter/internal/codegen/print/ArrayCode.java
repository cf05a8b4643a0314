package org.dxter.internal.codegen.print;

import java.util.List;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.dla.matrix.Matrices;

/** The C of one seed, as functions that take sizes and column-major arrays. */
public interface ArrayCode {
  /** The name of the seed's function. */
  String function();

  /** The lines that declare it, and any that go with it. */
  List<String> prototypes();

  /** The seed's function, after all that it needs. */
  Listing definition();

  /** Whether an operand's leading dimension follows it among the parameters. */
  default boolean hasStride(Node.Parameter operand) {
    return Matrices.isMatrix(operand.type());
  }

  /** Whether a function NAME_batch runs many problems. */
  default boolean hasBatch() {
    return false;
  }

  /** Whether the last parameter is an array, whose length the function NAME_workspace gives. */
  default boolean takesWorkspace() {
    return false;
  }
}
