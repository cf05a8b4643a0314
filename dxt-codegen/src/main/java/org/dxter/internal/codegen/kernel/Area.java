package org.dxter.internal.codegen.kernel;

import java.util.List;
import java.util.OptionalInt;
import org.dxter.internal.codegen.print.Index;

/**
 * A block of some storage. Each list has a row and a column, as they are stored.
 *
 * @param anchor an entry from which this block is a constant way off. Registers are cut from there
 * @param along the axis on which each lane has the next entry, if the lanes have different ones
 */
record Area(
    Storage storage,
    List<Index> starts,
    List<Index> lengths,
    List<Index> anchor,
    OptionalInt along) {
  static Area of(Storage storage, List<Index> lengths) {
    List<Index> origin = List.of(Index.ZERO, Index.ZERO);
    return new Area(storage, origin, lengths, origin, OptionalInt.empty());
  }

  Area slice(int axis, Index from, Index to) {
    Area part =
        new Area(
            storage,
            with(starts, axis, starts.get(axis).plus(from)),
            with(lengths, axis, to.minus(from)),
            anchor,
            along);
    return from.isConstant() ? part : part.anchored();
  }

  /** The same, where the slice is one block of a sweep by this step. */
  Area block(int axis, Index from, Index to, int step, int parts) {
    Area block = slice(axis, from, to);
    if (axis != 0 || storage.panels().filter(each -> each.rows() == step).isEmpty()) {
      return block;
    }
    List<Index> corner = with(block.starts, 0, Index.ZERO);
    return new Area(
        storage.panelAt(block.starts.get(0), parts), corner, block.lengths, corner, along);
  }

  Area entry(int row, int column) {
    return slice(0, Index.of(row), Index.of(row + 1))
        .slice(1, Index.of(column), Index.of(column + 1));
  }

  /** The same entries, with registers that start at the first. */
  Area anchored() {
    return new Area(storage, starts, lengths, starts, along);
  }

  /** All that is known of this storage by an anchor. It has no lengths. */
  Area patch() {
    return new Area(storage, anchor, List.of(), anchor, OptionalInt.empty());
  }

  Area along(int axis) {
    return new Area(storage, starts, lengths, anchor, OptionalInt.of(axis));
  }

  /** This block together with the one that follows it. */
  Area join(Area next, int axis) {
    return slice(axis, Index.ZERO, lengths.get(axis).plus(next.lengths.get(axis)));
  }

  /** How far it lies from its anchor. */
  int offset(int axis) {
    return starts.get(axis).minus(anchor.get(axis)).constant();
  }

  boolean isEmpty() {
    return lengths.contains(Index.ZERO);
  }

  boolean isConstant() {
    return lengths.stream().allMatch(Index::isConstant);
  }

  private static List<Index> with(List<Index> both, int axis, Index one) {
    return axis == 0 ? List.of(one, both.get(1)) : List.of(both.get(0), one);
  }
}
