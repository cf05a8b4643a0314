package org.dxter.internal.c.dependence;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Poly;

/**
 * The pairs of iterations that a dependence test asks about. A schedule gives, outermost first, a
 * value for each loop that is around both accesses, and each value rises as its loop runs.
 */
@FunctionalInterface
public interface IterationOrder {
  /** All pairs. */
  IterationOrder ANY = atSink -> Condition.always();

  /** Holds of the pairs, given the way to restate a value for the iteration of the sink. */
  Condition holds(UnaryOperator<Poly> atSink);

  /** Both accesses are in one iteration of these loops. */
  static IterationOrder same(List<Poly> schedule) {
    return atSink -> Condition.equal(schedule, schedule.stream().map(atSink).toList());
  }

  /** The source is in an earlier iteration, so that one of these loops carries the dependence. */
  static IterationOrder carried(List<Poly> schedule) {
    return atSink ->
        Condition.any(
            IntStream.range(0, schedule.size())
                .mapToObj(
                    level ->
                        same(schedule.subList(0, level))
                            .holds(atSink)
                            .and(
                                Condition.less(
                                    schedule.get(level), atSink.apply(schedule.get(level))))));
  }

  /** The source runs first, given whether it does within one iteration. */
  static IterationOrder before(List<Poly> schedule, boolean inText) {
    return inText
        ? atSink ->
            Condition.any(Stream.of(same(schedule).holds(atSink), carried(schedule).holds(atSink)))
        : carried(schedule);
  }

  /** The sink is in a later row and an earlier column, so that a wavefront may run it first. */
  static IterationOrder againstWavefront(Poly row, Poly column) {
    return atSink ->
        Condition.less(row, atSink.apply(row)).and(Condition.less(atSink.apply(column), column));
  }
}
