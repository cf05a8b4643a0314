package org.dxter.internal.c.nest;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.dependence.DependenceProblem;
import org.dxter.internal.c.dependence.IterationOrder;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.sets.IntSets;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;

/**
 * The dependences among the statements of a nest, and other exact questions about their iterations.
 * What isl does not answer within its budget may hold.
 *
 * @param context what the guard of the nest ensures
 */
public record NestDependences(IntSets sets, Accesses accesses, Condition context) {
  private boolean mayHavePoints(Supplier<IntSet> set) {
    return sets.mayHavePoints(() -> set.get().and(context));
  }

  public boolean mayHold(Condition condition) {
    return mayHavePoints(() -> sets.of(condition));
  }

  public boolean implies(Condition premise, Condition conclusion) {
    return !sets.mayHavePoints(() -> sets.of(premise).and(context).minus(sets.of(conclusion)));
  }

  public boolean equivalent(Condition a, Condition b) {
    return implies(a, b) && implies(b, a);
  }

  private IntSet elements(IterationDomain domain, Access access, List<Atom> coordinates) {
    return sets.of(
        domain
            .condition()
            .and(Condition.equal(Lists.transform(coordinates, Atom::poly), access.coordinates())));
  }

  /** Whether places of two statements may be one element, in iterations that are so ordered. */
  public boolean mayDepend(
      IterationDomain first, CExpr a, IterationDomain second, CExpr b, IterationOrder order) {
    Access source = accesses.access(a);
    Access sink = accesses.access(b);
    if (!source.storage().equals(sink.storage())) {
      return false;
    }
    // No variable of the program can have such a name.
    List<Atom> coordinates =
        IntStream.range(0, source.coordinates().size())
            .mapToObj(at -> Atom.counter("coordinate " + at))
            .toList();
    return mayHavePoints(
        () ->
            DependenceProblem.of(order, coordinates)
                .dependences(
                    elements(first, source, coordinates), elements(second, sink, coordinates)));
  }

  /** The places that a statement reads, but for the one that it updates. */
  public List<CExpr> operands(Assignment statement) {
    return statement.loads().stream().filter(load -> !load.equals(statement.target())).toList();
  }

  /** Whether a loop around a statement leaves its target where it is. */
  public boolean isSum(Assignment statement) {
    return accesses.access(statement.target()).counters().size() < statement.domain().depth();
  }

  /** Whether two additions take turns at one entry. Their terms may cancel, and their sums not. */
  public boolean takeTurns(Assignment first, Assignment second) {
    return first.increment().isPresent()
        && second.increment().isPresent()
        && first.domain().loops().equals(second.domain().loops())
        && accesses.access(first.target()).equals(accesses.access(second.target()))
        && !new Summands(accesses, first.target())
            .areMirrored(first.increment().get(), second.increment().get())
        && mayHold(first.domain().condition().and(second.domain().condition()));
  }

  /** Whether one statement writes what another touches for a different value of a counter. */
  boolean carries(Atom counter, Assignment first, Assignment second) {
    boolean commute = commute(first, second);
    return Stream.of(1, -1)
        .map(sign -> IterationOrder.carried(List.of(counter.poly().times(sign))))
        .anyMatch(
            order ->
                (commute ? operands(second) : second.places())
                    .stream()
                        .anyMatch(
                            place ->
                                mayDepend(
                                    first.domain(),
                                    first.target(),
                                    second.domain(),
                                    place,
                                    order)));
  }

  private boolean commute(Assignment first, Assignment second) {
    return first.increment().isPresent()
        && second.increment().isPresent()
        && (first.equals(second) || !takeTurns(first, second));
  }

  /** A place by which one statement must precede another. Additions to a sum go in any order. */
  public Optional<CExpr> between(Assignment first, Assignment second, boolean inText) {
    IterationOrder order = first.domain().before(second.domain(), inText);
    boolean commute = commute(first, second);
    BiPredicate<CExpr, CExpr> meet =
        (a, b) -> mayDepend(first.domain(), a, second.domain(), b, order);
    if ((!commute && meet.test(first.target(), second.target()))
        || operands(second).stream().anyMatch(load -> meet.test(first.target(), load))) {
      return Optional.of(first.target());
    }
    return operands(first).stream().filter(load -> meet.test(load, second.target())).findFirst();
  }
}
