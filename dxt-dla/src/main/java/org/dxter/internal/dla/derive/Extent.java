package org.dxter.internal.dla.derive;

/**
 * A size of an equation, or one part of it.
 *
 * @param size its number among the sizes that can be cut apart from each other
 * @param part 1 or 2 if it is cut in two, and 0 to 2 if it is cut in three
 */
record Extent(int size, int part) {
  static final int WHOLE = -1;

  static Extent whole(int size) {
    return new Extent(size, WHOLE);
  }

  boolean isCut() {
    return part != WHOLE;
  }
}
