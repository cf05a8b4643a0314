package org.dxter.internal.c.flow;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/**
 * Any one iteration of a loop, in terms of the memory before the whole loop.
 *
 * @param domain holds for the counter in every iteration
 * @param trips how many there are, if the loop is counted
 * @param head memory as the iteration starts
 * @param steps what each iteration adds to the variables that it only steps
 * @param count that of this one iteration
 * @param jumps the keywords by which control may leave the loop
 */
public record Iteration(
    Atom counter,
    Condition domain,
    Optional<Poly> trips,
    Trace trace,
    Store head,
    Map<Variable, Poly> steps,
    Count count,
    Set<Stmt.Keyword> jumps) {
  /** With some of the values before the loop given otherwise. */
  public Iteration given(Rewriting values) {
    return new Iteration(
        counter,
        values.condition(domain),
        trips.map(values::poly),
        values.trace(trace),
        head,
        ImmutableMap.copyOf(Maps.transformValues(steps, values::poly)),
        values.count(count),
        jumps);
  }

  /** The value of a variable as the iteration starts. */
  public Poly value(Variable variable) {
    return head.load(variable);
  }
}
