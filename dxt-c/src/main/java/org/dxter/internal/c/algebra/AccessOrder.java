package org.dxter.internal.c.algebra;

import java.util.List;
import org.dxter.internal.c.dependence.IterationOrder;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.NestDependences;
import org.dxter.internal.c.tree.CExpr;

/** When the statements of a recurrence read and write the array that they update. */
record AccessOrder(NestDependences dependences, List<Assignment> steps) {
  private boolean mayPrecede(Assignment first, CExpr a, Assignment second, CExpr b) {
    IterationOrder order =
        first.domain().before(second.domain(), steps.indexOf(first) < steps.indexOf(second));
    return dependences.mayDepend(first.domain(), a, second.domain(), b, order);
  }

  /** Whether a load sees each entry when all that is ever done to it has been done. */
  boolean readsFinal(Assignment reader, CExpr load) {
    return steps.stream().noneMatch(writer -> mayPrecede(reader, load, writer, writer.target()));
  }

  /** Whether it sees each entry as that was before the loops. */
  boolean readsInitial(Assignment reader, CExpr load) {
    return steps.stream().noneMatch(writer -> mayPrecede(writer, writer.target(), reader, load));
  }

  /** Whether one statement is through with each entry before another writes it. */
  boolean precedes(Assignment early, Assignment late) {
    return !mayPrecede(late, late.target(), early, early.target());
  }

  /** Whether none of the statements writes what a load reads. */
  boolean isUntouched(Assignment reader, CExpr load) {
    return steps.stream()
        .noneMatch(
            writer ->
                dependences.mayDepend(
                    reader.domain(), load, writer.domain(), writer.target(), IterationOrder.ANY));
  }
}
