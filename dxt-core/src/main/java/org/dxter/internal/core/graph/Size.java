package org.dxter.internal.core.graph;

import java.util.ArrayList;
import java.util.List;
import org.dxter.internal.core.syntax.Operand;

/** A symbolic size. Two sizes conform only if they are the same symbol. */
public sealed interface Size {
  /** A size of the seed, such as {@code n}. */
  record Symbol(String name) implements Size {
    /** The width of a vector. */
    public static final Symbol ONE = new Symbol(Operand.Spec.ONE);

    @Override
    public String toString() {
      return name;
    }
  }

  /** What a loop has done (index 0), works on (1) or has yet to do (2), by position. */
  record Part(Range range, int index) implements Size {
    @Override
    public String toString() {
      return range.extent() + "." + index;
    }
  }

  /**
   * What a loop runs over.
   *
   * @param level tells apart nested loops over the same extent
   * @param peeled whether the loop runs exactly once, on the first block, even if that is empty
   */
  record Range(Size extent, Block block, int level, boolean peeled) {}

  default int level() {
    return this instanceof Part part ? part.range().level() : 0;
  }

  /** The block sizes that this size cannot exceed, innermost loop first. */
  default List<Block> bounds() {
    List<Block> bounds = new ArrayList<>();
    for (Size size = this; size instanceof Part part; size = part.range().extent()) {
      if (part.index() == 1) {
        bounds.add(part.range().block());
      }
    }
    return bounds;
  }

  /** Whether this size is at most the block size, whatever the sizes of the seed. */
  default boolean fits(Block block) {
    return bounds().stream().anyMatch(bound -> bound.atMost(block));
  }
}
