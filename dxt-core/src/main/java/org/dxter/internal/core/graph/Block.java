package org.dxter.internal.core.graph;

import java.util.Optional;

/**
 * A block size. Its value only steers the search: printed code may run with another.
 *
 * @param within a block size that this one never exceeds
 */
public record Block(String name, double value, Optional<Block> within) {
  /** The step of an unblocked loop. */
  public static final Block UNIT = fixed(1);

  /** A step that is written as a number, and so is the same in printed code. */
  public static Block fixed(int value) {
    return new Block("" + value, value, Optional.empty());
  }

  public boolean isFixed() {
    return Character.isDigit(name.charAt(0));
  }

  public boolean atMost(Block other) {
    return name.equals(other.name)
        || name.equals(UNIT.name)
        || (isFixed() && other.isFixed() && value <= other.value)
        || within.filter(outer -> outer.atMost(other)).isPresent();
  }

  @Override
  public String toString() {
    return name;
  }
}
