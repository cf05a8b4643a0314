package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Index;
import org.jspecify.annotations.Nullable;

/**
 * Loads and stores. Unless they are paired, the parts of complex numbers are dealt out to two
 * registers.
 */
record Memory(Reals reals) {
  /** A column of some storage, with its rows counted from an anchor. */
  record Column(Storage storage, List<Index> anchor, int index) {}

  /** A load whose lanes grow with each entry that is taken from it, so that it reads just those. */
  static final class Load {
    private int from = Integer.MAX_VALUE;
    private int to;
    private Optional<Index> limit = Optional.empty();
    private @Nullable Value value;

    Value take(int lane, Optional<Index> end) {
      from = Math.min(from, lane);
      to = Math.max(to, lane + 1);
      limit = limit.or(() -> end);
      return requireNonNull(value);
    }
  }

  private int width() {
    return reals.machine().width();
  }

  private int parts() {
    return reals.machine().parts();
  }

  /** Those that one value fills in memory. */
  private int registers() {
    return reals.machine().paired() ? 1 : parts();
  }

  private String entry(Column column, int row, int part) {
    String offset =
        column
            .storage()
            .offset(
                column.anchor().get(0).plus(row),
                column.anchor().get(1).plus(column.index()),
                parts());
    return column.storage().name()
        + "["
        + (part == 0 ? offset : offset.equals("0") ? "1" : offset + " + 1")
        + "]";
  }

  /** In a batch, the operands of a load or store of one part of an entry, in all its problems. */
  private Op[] across(Column column, int row, int part, Op... value) {
    int lanes = reals.machine().lanes();
    String address =
        column
            .storage()
            .address(
                column.anchor().get(0).plus(row),
                column.anchor().get(1).plus(column.index()),
                parts() * lanes);
    Op start = Op.word(Op.Kind.ADDRESS, () -> part == 0 ? address : address + " + " + lanes);
    return Streams.concat(
            Stream.of(start), Stream.of(value), Stream.of(Op.count(0), Op.count(Index.of(lanes))))
        .toArray(Op[]::new);
  }

  Value scalar(Column column, int row) {
    IntFunction<Op> part =
        at ->
            column
                .storage()
                .read(
                    reals.machine().isBatch()
                        ? reals
                            .region()
                            .instruction("load", Op.Kind.REGISTER, across(column, row, at))
                        : reals
                            .region()
                            .code(Op.Kind.SCALAR, List.of(), none -> entry(column, row, at)));
    return new Value(part.apply(0), parts() == 1 ? reals.number(0) : part.apply(1));
  }

  void store(Column column, int row, Value value) {
    for (int part = 0; part < parts(); part++) {
      String entry = entry(column, row, part);
      Op own = value.parts().get(part);
      Region region = reals.region();
      column
          .storage()
          .written(
              reals.machine().isBatch()
                  ? region.instruction(
                      "store", Op.Kind.NOTHING, across(column, row, part, reals.broadcast(own)))
                  : region.code(
                      Op.Kind.NOTHING, List.of(own), x -> entry + " = " + x.get(0) + ";"));
    }
  }

  /** The address, the first lane and the end, of the first or second real register from a row. */
  private List<Op> range(Column column, int row, int half, Supplier<Lanes> lanes) {
    Storage storage = column.storage();
    int real = reals.machine().lanes();
    int before = half * real;
    IntUnaryOperator own = lane -> Math.max(0, Math.min(real, lane * parts() - before));
    // What lies below the last row of a temporary is nobody's.
    IntUnaryOperator end =
        to ->
            row + to == storage.padded()
                    && row % width() == 0
                    && column.anchor().get(0).equals(Index.ZERO)
                ? width()
                : to;
    String address =
        storage.address(
            column.anchor().get(0).plus(row + before / parts()),
            column.anchor().get(1).plus(column.index()),
            parts());
    return List.of(
        Op.word(Op.Kind.ADDRESS, () -> address),
        Op.word(Op.Kind.COUNT, () -> own.applyAsInt(lanes.get().from())),
        Op.word(
            Op.Kind.COUNT,
            () ->
                lanes
                    .get()
                    .limit()
                    .map(limit -> limit.times(parts()).plus(-before))
                    .orElseGet(() -> Index.of(own.applyAsInt(end.applyAsInt(lanes.get().to()))))));
  }

  /** The register whose lane 0 would hold this row. */
  Load load(Column column, int row) {
    Load load = new Load();
    IntFunction<Op> half =
        at -> {
          List<Op> range = range(column, row, at, () -> new Lanes(load.from, load.to, load.limit));
          return column
              .storage()
              .read(reals.region().instruction("load", Op.Kind.REGISTER, range.toArray(Op[]::new)));
        };
    Op first = half.apply(0);
    if (registers() == 1) {
      load.value = new Value(first, reals.number(0), reals.machine().paired());
    } else {
      Op second = half.apply(1);
      load.value =
          new Value(
              reals.shuffle(first, second, at -> 2 * at),
              reals.shuffle(first, second, at -> 2 * at + 1));
    }
    return load;
  }

  void store(Column column, int row, Lanes lanes, Value value) {
    Op re = reals.broadcast(reals.machine().paired() ? new Pairs(reals).join(value) : value.re());
    for (int half = 0; half < registers(); half++) {
      int skipped = half * width() / 2;
      Op numbers =
          registers() == 1
              ? re
              : reals.shuffle(
                  re, reals.broadcast(value.im()), at -> skipped + at / 2 + at % 2 * width());
      List<Op> range = range(column, row, half, () -> lanes);
      if (!range.get(1).identity().equals(range.get(2).identity())) {
        column
            .storage()
            .written(
                reals
                    .region()
                    .instruction(
                        "store",
                        Op.Kind.NOTHING,
                        range.get(0),
                        numbers,
                        range.get(1),
                        range.get(2)));
      }
    }
  }
}
