package org.dxter.internal.c.nest;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.Isl;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Term;

/**
 * Exact questions about the iterations of a nest. In a question about two statements, the second
 * has counters of its own.
 *
 * @param context what the guard of the nest ensures
 */
public record Dependences(Isl isl, Layouts layouts, Condition context) {
  public boolean mayHold(Condition condition) {
    return isl.mayHold(context.and(condition));
  }

  public boolean implies(Condition premise, Condition conclusion) {
    return !mayHold(premise.and(conclusion.not()));
  }

  public boolean equivalent(Condition a, Condition b) {
    return implies(a, b) && implies(b, a);
  }

  private static Poly second(Poly value) {
    return value.map(atom -> (atom.counter() ? Atom.counter(atom.text() + "'") : atom).poly());
  }

  /** Whether places of two statements may be one, in iterations that are so related. */
  public boolean mayMeet(Domain first, Term a, Domain second, Term b, Condition relation) {
    Access x = layouts.access(a);
    Access y = layouts.access(b);
    return x.storage().equals(y.storage())
        && mayHold(
            Condition.all(
                Stream.of(
                    first.condition(),
                    second.condition().map(Dependences::second),
                    Condition.equal(x.coordinates(), y.map(Dependences::second).coordinates()),
                    relation)));
  }

  /** Both are in one iteration of these loops. */
  public static Condition together(List<Axis> loops) {
    return Condition.all(
        loops.stream()
            .map(loop -> Condition.equal(loop.counter().poly(), second(loop.counter().poly()))));
  }

  /** The first runs before the second, given whether it does within one iteration. */
  public static Condition before(Domain first, Domain second, boolean inText) {
    List<Axis> shared = first.loops().subList(0, first.common(second));
    List<Condition> ways = new ArrayList<>(inText ? List.of(together(shared)) : List.of());
    for (int level = 0; level < shared.size(); level++) {
      Poly time = shared.get(level).counter().poly().times(shared.get(level).descending() ? -1 : 1);
      ways.add(together(shared.subList(0, level)).and(Condition.less(time, second(time))));
    }
    return Condition.any(ways.stream());
  }

  /** The places that a statement reads, but for the one that it updates. */
  public List<Term> operands(Assignment statement) {
    return statement.loads().stream().filter(load -> !load.equals(statement.target())).toList();
  }

  /** Whether a loop around a statement leaves its target where it is. */
  public boolean isSum(Assignment statement) {
    return layouts.access(statement.target()).counters().size() < statement.domain().depth();
  }

  /** Whether two additions take turns at one entry. Their terms may cancel, and their sums not. */
  public boolean takeTurns(Assignment first, Assignment second) {
    return first.increment().isPresent()
        && second.increment().isPresent()
        && first.domain().loops().equals(second.domain().loops())
        && layouts.access(first.target()).equals(layouts.access(second.target()))
        && !new Summands(layouts, first.target())
            .areMirrored(first.increment().get(), second.increment().get())
        && mayHold(first.domain().condition().and(second.domain().condition()));
  }

  /** A place by which one statement must precede another. Additions to a sum go in any order. */
  public Optional<Term> between(Assignment first, Assignment second, boolean inText) {
    Condition order = before(first.domain(), second.domain(), inText);
    boolean commute =
        first.increment().isPresent()
            && second.increment().isPresent()
            && (first.equals(second) || !takeTurns(first, second));
    BiPredicate<Term, Term> meet = (a, b) -> mayMeet(first.domain(), a, second.domain(), b, order);
    if ((!commute && meet.test(first.target(), second.target()))
        || operands(second).stream().anyMatch(load -> meet.test(first.target(), load))) {
      return Optional.of(first.target());
    }
    return operands(first).stream().filter(load -> meet.test(load, second.target())).findFirst();
  }
}
