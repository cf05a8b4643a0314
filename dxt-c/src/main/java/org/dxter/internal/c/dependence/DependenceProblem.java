package org.dxter.internal.c.dependence;

import java.util.List;
import java.util.function.Function;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/**
 * The exact test for two accesses to one element, on which all transformations rest. An access is
 * given as a set that relates the counters of its iterations to the coordinates of the elements
 * that they touch. The first access is the source, and the second the sink.
 *
 * @param atSink restates an atom for the iteration of the sink, which has counters of its own
 */
public record DependenceProblem(IterationOrder order, Function<Atom, Poly> atSink) {
  /** For loops in which only the counters change. The two accesses share just the coordinates. */
  public static DependenceProblem of(IterationOrder order, List<Atom> coordinates) {
    return new DependenceProblem(
        order,
        atom ->
            atom.counter() && !coordinates.contains(atom)
                ? Atom.counter(atom.text() + "'").poly()
                : atom.poly());
  }

  /** The pairs of iterations, with the element and the sizes, for which both touch one element. */
  public IntSet dependences(IntSet source, IntSet sink) {
    return source.and(sink.at(atSink)).and(order.holds(value -> value.map(atSink)));
  }
}
