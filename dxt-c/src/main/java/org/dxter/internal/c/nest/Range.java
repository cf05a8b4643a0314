package org.dxter.internal.c.nest;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/** The integers from one to another, both included. */
public record Range(Poly low, Poly high) {
  static final Range ONCE = new Range(Poly.ZERO, Poly.ZERO);

  /** The values of a type of at most 32 bits. */
  public static Range of(CType.Integral type) {
    long count = 1L << (Byte.SIZE * type.bytes());
    long low = type.unsigned() ? 0 : -count / 2;
    return new Range(Poly.of(low), Poly.of(low + count - 1));
  }

  public Poly length() {
    return high.minus(low).plus(1);
  }

  public Range plus(long shift) {
    return new Range(low.plus(shift), high.plus(shift));
  }

  public Condition contains(Poly value) {
    return Condition.atLeast(value, low).and(Condition.atLeast(high, value));
  }

  /** The least range that holds both, if their ends differ by numbers. */
  public Optional<Range> union(Range other) {
    if (!low.minus(other.low).isConstant() || !high.minus(other.high).isConstant()) {
      return Optional.empty();
    }
    return Optional.of(
        new Range(
            low.covers(other.low) ? other.low : low, high.covers(other.high) ? high : other.high));
  }

  Stream<Atom> counters() {
    return Stream.concat(low.counters().stream(), high.counters().stream());
  }

  /** Whether no counter moves its ends. */
  boolean isFixed() {
    return counters().findAny().isEmpty();
  }

  /** Values that are not negative if this holds another. */
  List<Poly> around(Range other) {
    return List.of(other.low.minus(low), high.minus(other.high));
  }
}
