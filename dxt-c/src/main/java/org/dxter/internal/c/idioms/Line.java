package org.dxter.internal.c.idioms;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Variable;

/**
 * A statement in a loop, with the values of temporaries in place of their names.
 *
 * @param mark where a comment on it goes
 * @param target absent for a test or a call
 * @param loops outermost first
 */
record Line(int number, int mark, Optional<CExpr> target, CExpr value, List<EnclosingLoop> loops) {
  /** The innermost loop that steps a variable. */
  Optional<EnclosingLoop> loopOf(Variable variable) {
    return Lists.reverse(loops).stream()
        .filter(loop -> loop.counters().contains(variable))
        .findFirst();
  }

  /** Whether an expression may be another place or value in another iteration of a loop. */
  boolean moves(CExpr expr, EnclosingLoop loop) {
    return expr.variables()
        .anyMatch(
            each ->
                loopOf(each)
                    .map(loop::equals)
                    .orElse(!(expr instanceof CExpr.Use) && loop.changed().contains(each)));
  }
}
