package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * The assignments of a nest, before anything is known of their dependences.
 *
 * @param assumptions values that must not be negative
 * @param inner the variables that do not exist outside the nest, and so must be taken out
 * @param tiles for the counter of each loop over tiles, the counter that now runs through them all
 */
record Draft(
    List<Assignment> assignments,
    List<Poly> assumptions,
    Set<Variable> inner,
    Map<Atom, Atom> tiles) {
  Draft with(List<Assignment> others, List<Poly> more) {
    return new Draft(
        others, ImmutableList.copyOf(Iterables.concat(assumptions, more)), inner, tiles);
  }

  /** A name that no loop has. */
  Atom fresh(Atom like) {
    String name = like.text() + "_";
    boolean taken =
        assignments.stream()
            .anyMatch(each -> each.domain().counters().contains(Atom.counter(name)));
    return taken ? fresh(Atom.counter(name)) : Atom.counter(name);
  }
}
