package org.dxter.internal.c.nest;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.c.dependence.IterationOrder;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/**
 * The iterations in which a statement runs.
 *
 * @param loops outermost first
 * @param conditions values that must not be negative, from the tests around the statement
 */
public record IterationDomain(List<Axis> loops, List<Poly> conditions) {
  static final IterationDomain ONCE = new IterationDomain(List.of(), List.of());

  IterationDomain inside(Axis loop) {
    return new IterationDomain(
        ImmutableList.<Axis>builder().addAll(loops).add(loop).build(), conditions);
  }

  IterationDomain where(List<Poly> more) {
    return new IterationDomain(
        loops, ImmutableSet.copyOf(Iterables.concat(conditions, more)).asList());
  }

  public int depth() {
    return loops.size();
  }

  public List<Atom> counters() {
    return Lists.transform(loops, Axis::counter);
  }

  public Condition condition() {
    return Condition.all(loops.stream().map(loop -> loop.range().contains(loop.counter().poly())))
        .and(Condition.noneNegative(conditions));
  }

  /**
   * Whether a sum here is at most a general matrix times a vector. A factor then stays where it is,
   * since the test that would let it move takes as long as the product.
   */
  boolean isThin() {
    return loops.stream().filter(loop -> !loop.isOnce()).count() <= 2 && isBox();
  }

  /** Whether no counter bounds another. */
  boolean isBox() {
    return conditions.isEmpty() && bounding().stream().noneMatch(Atom::counter);
  }

  /** How many loops this shares with another. */
  int common(IterationDomain other) {
    int count = 0;
    while (count < Math.min(depth(), other.depth())
        && loops.get(count).equals(other.loops.get(count))) {
      count++;
    }
    return count;
  }

  private List<Poly> schedule(int depth) {
    return loops.stream()
        .limit(depth)
        .map(loop -> loop.counter().poly().times(loop.descending() ? -1 : 1))
        .toList();
  }

  /** Two statements are in one iteration of these loops. */
  IterationOrder sameIteration() {
    return IterationOrder.same(schedule(depth()));
  }

  /** A statement here runs before one there, given whether it does within one iteration. */
  public IterationOrder before(IterationDomain other, boolean inText) {
    return IterationOrder.before(schedule(common(other)), inText);
  }

  /** Whether a statement here runs only in iterations in which one there does. */
  boolean isWithin(IterationDomain outer) {
    return common(outer) == outer.depth() && conditions.containsAll(outer.conditions);
  }

  /** The values on which the bounds of the loops depend. */
  Set<Atom> bounding() {
    return loops.stream()
        .flatMap(loop -> Stream.concat(loop.range().low().atoms(), loop.range().high().atoms()))
        .collect(toSet());
  }

  /** Whether a test depends on a value that no bound of the loops does. */
  boolean mayBeSwitchedOff() {
    Set<Atom> bounding = bounding();
    return conditions.stream()
        .flatMap(Poly::atoms)
        .anyMatch(atom -> !atom.counter() && !bounding.contains(atom));
  }

  /** Bounds on an affine value over all iterations. */
  public Range hull(Poly value) {
    return new Range(greatest(value.times(-1)).times(-1), greatest(value));
  }

  private Poly greatest(Poly value) {
    Poly bound = value;
    for (Axis loop : Lists.reverse(loops)) {
      Range range = loop.range();
      boolean rises = Indices.rises(bound.over(loop.counter().poly()));
      bound = bound.substitute(loop.counter(), rises ? range.high() : range.low());
    }
    return bound;
  }

  /** The lengths of a box around the iterations. */
  public List<Poly> extents() {
    return loops.stream().map(loop -> hull(loop.counter().poly()).length()).toList();
  }

  /** A name that none of its counters has. */
  String fresh(String name) {
    return counters().contains(Atom.counter(name)) ? fresh(name + "_") : name;
  }

  IterationDomain map(UnaryOperator<Axis> change) {
    return new IterationDomain(loops.stream().map(change).toList(), conditions);
  }

  /** The same iterations, in loops that no other statement shares. */
  IterationDomain apart() {
    return map(loop -> loop.over(loop.range()));
  }

  IterationDomain without(Predicate<Axis> test) {
    return new IterationDomain(loops.stream().filter(test.negate()).toList(), conditions);
  }

  /** With values for some counters in its bounds and conditions. */
  IterationDomain substitute(Map<Atom, Poly> values) {
    UnaryOperator<Poly> change = each -> each.map(atom -> values.getOrDefault(atom, atom.poly()));
    return new IterationDomain(loops, conditions.stream().map(change).toList())
        .map(
            loop ->
                new Axis(
                    loop.identity(),
                    loop.counter(),
                    new Range(change.apply(loop.range().low()), change.apply(loop.range().high())),
                    loop.descending()));
  }

  /** Whether a bound or a condition depends on a counter. */
  public boolean reads(Atom counter) {
    return bounding().contains(counter)
        || conditions.stream().anyMatch(each -> each.counters().contains(counter));
  }
}
