package org.dxter.internal.c.nest;

import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/**
 * A loop whose counter steps by one.
 *
 * @param identity tells it from another loop over the same range
 */
public record Axis(Object identity, Atom counter, Range range, boolean descending) {
  public Axis(Atom counter, Range range, boolean descending) {
    this(new Object(), counter, range, descending);
  }

  /** Another loop like this one, over some range. */
  Axis over(Range other) {
    return new Axis(counter, other, descending);
  }

  Poly first() {
    return descending ? range.high() : range.low();
  }

  /** The counter in the last iteration. */
  Poly last() {
    return descending ? range.low() : range.high();
  }

  boolean isOnce() {
    return range.equals(Range.ONCE);
  }
}
