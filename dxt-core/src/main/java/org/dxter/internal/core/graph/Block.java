package org.dxter.internal.core.graph;

import java.util.Optional;

/**
 * A block size. Its value only steers the search: printed code may run with another.
 *
 * @param within a block size that this one never exceeds
 */
public record Block(String name, double value, Optional<Block> within) {
  /** The step of an unblocked loop. This one is the same in printed code. */
  public static final Block UNIT = new Block("1", 1, Optional.empty());

  public boolean atMost(Block other) {
    return name.equals(other.name)
        || name.equals(UNIT.name)
        || within.filter(outer -> outer.atMost(other)).isPresent();
  }

  @Override
  public String toString() {
    return name;
  }
}
