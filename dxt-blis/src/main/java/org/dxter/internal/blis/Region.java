package org.dxter.internal.blis;

import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.dla.numeric.Dense;

/**
 * Some entries of a matrix, and where it lives.
 *
 * @param storage an operand, or a copy of a slot of the workspace
 * @param tenant the value that has the storage, which others have before and after
 * @param spans the rows and the columns, as they are stored
 * @param turned whether a view has exchanged them
 */
record Region(Object storage, Object tenant, List<Range<Integer>> spans, boolean turned) {
  static Region whole(Object storage, Dense matrix) {
    return new Region(
        storage,
        new Object(),
        List.of(
            Range.closedOpen(0, matrix.rows().length()),
            Range.closedOpen(0, matrix.columns().length())),
        false);
  }

  Region transposed() {
    return new Region(storage, tenant, spans, !turned);
  }

  Region slice(int axis, int from, int to) {
    int first = span(axis).lowerEndpoint();
    return with(axis, Range.closedOpen(first + from, first + to));
  }

  Region join(Region next, int axis) {
    return with(axis, span(axis).span(next.span(axis)));
  }

  boolean overlaps(Region other) {
    if (!storage.equals(other.storage) || isEmpty() || other.isEmpty()) {
      return false;
    }
    return !tenant.equals(other.tenant)
        || Streams.zip(
                spans.stream(),
                other.spans.stream(),
                (a, b) -> a.isConnected(b) && !a.intersection(b).isEmpty())
            .allMatch(meet -> meet);
  }

  /** The entries of both, if they make a rectangle in the same matrix. */
  Optional<Region> union(Region other) {
    return Stream.of(0, 1)
        .filter(any -> storage.equals(other.storage) && tenant.equals(other.tenant))
        .filter(axis -> spans.get(1 - axis).equals(other.spans.get(1 - axis)))
        .filter(axis -> spans.get(axis).isConnected(other.spans.get(axis)))
        .findFirst()
        .map(axis -> with(turned ? 1 - axis : axis, spans.get(axis).span(other.spans.get(axis))));
  }

  boolean isEmpty() {
    return spans.stream().anyMatch(Range::isEmpty);
  }

  private Range<Integer> span(int axis) {
    return spans.get(turned ? 1 - axis : axis);
  }

  private Region with(int axis, Range<Integer> span) {
    List<Range<Integer>> changed = new ArrayList<>(spans);
    changed.set(turned ? 1 - axis : axis, span);
    return new Region(storage, tenant, changed, turned);
  }
}
