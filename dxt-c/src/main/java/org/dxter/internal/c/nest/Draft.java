package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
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

  /**
   * With a statement that only starts or ends a loop, as under {@code k == 0}, outside that loop.
   */
  Draft peeled() {
    List<Assignment> result = new ArrayList<>(assignments);
    for (int at = 0; at < result.size(); at++) {
      Assignment each = result.get(at);
      IterationDomain domain = each.domain();
      for (Axis loop : Iterables.skip(domain.loops(), Math.max(0, domain.depth() - 1))) {
        Predicate<Assignment> shares = other -> other.domain().loops().contains(loop);
        boolean first = assignments.subList(0, at).stream().noneMatch(shares);
        boolean last = assignments.subList(at + 1, result.size()).stream().noneMatch(shares);
        Poly value = first ? loop.first() : loop.last();
        List<Poly> pins =
            List.of(loop.counter().poly().minus(value), value.minus(loop.counter().poly()));
        if ((first || last) && loop.range().isFixed() && domain.conditions().containsAll(pins)) {
          Assignment once = each.substitute(Map.of(loop.counter(), value));
          List<Poly> rest =
              once.domain().conditions().stream().filter(c -> !c.equals(Poly.ZERO)).toList();
          result.set(at, once.in(new IterationDomain(domain.without(loop::equals).loops(), rest)));
        }
      }
    }
    return with(result, List.of());
  }

  /** With more variables that do not exist outside. */
  Draft hiding(Collection<Variable> more) {
    return new Draft(
        assignments, assumptions, ImmutableSet.copyOf(Iterables.concat(inner, more)), tiles);
  }

  /** Each loop once, and outer ones before those within. */
  List<Axis> loops() {
    return assignments.stream().flatMap(each -> each.domain().loops().stream()).distinct().toList();
  }
}
