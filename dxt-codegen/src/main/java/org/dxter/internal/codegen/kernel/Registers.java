package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.Index;

/**
 * Which entries are held in values, within one region. A write only notes where an entry now is. It
 * is stored when its memory is needed, and lanes are put together when a register of them is.
 */
final class Registers {
  private enum State {
    /** Memory has it too. */
    STORED,
    /** The region around this one has yet to store it. */
    INHERITED,
    WRITTEN
  }

  private record Slot(Value value, int lane, Optional<Index> limit, State state) {
    Slot now(State changed) {
      return new Slot(value, lane, limit, changed);
    }
  }

  private record Cell(Memory.Column column, int row) {}

  private final Reals reals;
  private final Memory memory;
  private final Map<Memory.Column, SortedMap<Integer, Slot>> slots = new LinkedHashMap<>();
  private final Table<Memory.Column, Integer, Memory.Load> loads = HashBasedTable.create();

  /** The storage whose entries have changed here, with the anchors by which they were known. */
  private final Set<Area> changed = new LinkedHashSet<>();

  Registers(Reals reals) {
    this.reals = reals;
    this.memory = new Memory(reals);
  }

  Reals reals() {
    return reals;
  }

  /** Those of a region within this one, which starts with the same values. */
  Registers inside(Region region) {
    Registers inner = new Registers(new Reals(reals.machine(), region));
    slots.forEach(
        (column, rows) ->
            inner.slots.put(
                column,
                new TreeMap<>(
                    Maps.transformValues(
                        rows,
                        slot ->
                            slot.state() == State.WRITTEN ? slot.now(State.INHERITED) : slot))));
    return inner;
  }

  /** Ends a region within this one. What it has changed is in memory afterwards, and only there. */
  void leave(Registers inner) {
    inner.store(cell -> true, EnumSet.of(State.WRITTEN));
    inner.changed.forEach(this::forget);
  }

  private static Cell cell(Area area, int lane) {
    int row = area.offset(0);
    int column = area.offset(1);
    Optional<Storage.Stack> stack = area.storage().stacked();
    if (stack.isPresent()) {
      return new Cell(
          new Memory.Column(
              area.storage(), List.of(area.anchor().get(0), stack.get().first()), lane),
          row + column * area.storage().stride().constant());
    }
    int along = area.along().orElse(-1);
    return new Cell(
        new Memory.Column(area.storage(), area.anchor(), along == 1 ? column + lane : column),
        along == 0 ? row + lane : row);
  }

  private static boolean varies(Area area, Lanes lanes) {
    return lanes.areMany() && (area.along().isPresent() || area.storage().stacked().isPresent());
  }

  private SortedMap<Integer, Slot> rows(Memory.Column column) {
    return slots.computeIfAbsent(column, key -> new TreeMap<>());
  }

  /** The entry of a 1 x 1 area, or those of all the lanes. */
  Value read(Area area, Lanes lanes) {
    if (!varies(area, lanes)) {
      return scalar(cell(area, 0));
    }
    boolean down = area.along().orElse(1) == 0 && area.storage().stacked().isEmpty();
    Map<Integer, Slot> sources = new TreeMap<>();
    for (int lane = lanes.from(); lane < lanes.to(); lane++) {
      Cell cell = cell(area, lane - lanes.from());
      int natural = down ? lane : Math.floorMod(cell.row(), reals.machine().width());
      Slot slot = rows(cell.column()).get(cell.row());
      boolean placed = slot != null && slot.value().isVector() && (!down || slot.lane() == lane);
      sources.put(
          lane,
          slot != null && (placed || slot.state() != State.STORED)
              ? slot
              : load(cell, natural, lanes.limit()));
    }
    return gather(sources);
  }

  /** Memory gives a number to all lanes as quickly as a register does, and leaves that free. */
  private Value scalar(Cell cell) {
    Slot slot = rows(cell.column()).get(cell.row());
    if (slot != null
        && (reals.machine().isBatch()
            || slot.state() != State.STORED
            || !slot.value().isVector())) {
      return entry(slot);
    }
    Value value = memory.scalar(cell.column(), cell.row());
    rows(cell.column()).putIfAbsent(cell.row(), new Slot(value, 0, Optional.empty(), State.STORED));
    return value;
  }

  private Slot load(Cell cell, int lane, Optional<Index> limit) {
    Memory.Load load =
        loads
            .row(cell.column())
            .computeIfAbsent(cell.row() - lane, row -> memory.load(cell.column(), row));
    Slot slot = new Slot(load.take(lane, limit), lane, limit, State.STORED);
    rows(cell.column()).put(cell.row(), slot);
    return slot;
  }

  private Value entry(Slot slot) {
    if (reals.machine().isBatch()) {
      return slot.value();
    }
    return slot.value().paired()
        ? new Pairs(reals).entry(slot.value(), slot.lane())
        : slot.value().map(part -> reals.lane(part, slot.lane()));
  }

  private Value gather(Map<Integer, Slot> sources) {
    if (reals.machine().paired()) {
      return new Pairs(reals)
          .gather(
              Maps.transformValues(sources, Slot::value),
              Maps.transformValues(sources, Slot::lane));
    }
    Function<Function<Value, Op>, Op> part =
        which ->
            reals.gather(
                Maps.transformValues(
                    sources, slot -> Reals.Source.of(which.apply(slot.value()), slot.lane())));
    return new Value(part.apply(Value::re), part.apply(Value::im));
  }

  void write(Area area, Lanes lanes, Value any) {
    Value value = reals.machine().paired() && any.isVector() ? new Pairs(reals).of(any) : any;
    changed.add(area.patch());
    for (int lane = lanes.from();
        lane < (varies(area, lanes) ? lanes.to() : lanes.from() + 1);
        lane++) {
      Cell cell = cell(area, lane - lanes.from());
      rows(cell.column()).put(cell.row(), new Slot(value, lane, lanes.limit(), State.WRITTEN));
    }
  }

  private static Predicate<Cell> within(Area area) {
    return cell -> {
      if (!cell.column().storage().equals(area.storage())) {
        return false;
      }
      List<Integer> place = List.of(cell.row(), cell.column().index());
      return area.storage().stacked().isPresent()
          || (cell.column().anchor().equals(area.anchor())
              && IntStream.range(0, area.lengths().size())
                  .filter(axis -> area.along().orElse(-1) != axis)
                  .allMatch(
                      axis -> {
                        int from = place.get(axis) - area.offset(axis);
                        Index length = area.lengths().get(axis);
                        return from >= 0 && (!length.isConstant() || from < length.constant());
                      }));
    };
  }

  /** Brings an area's memory up to date. */
  void store(Area area) {
    store(within(area), EnumSet.of(State.WRITTEN, State.INHERITED));
  }

  /** The same, before something else writes it. */
  void forget(Area area) {
    store(area);
    drop(area);
  }

  /** Before other code reads an area, or writes it too. */
  void expose(Area area, boolean written) {
    store(area);
    if (written) {
      drop(area);
    }
  }

  /** Gives up an area's values without storing them. */
  void drop(Area area) {
    Predicate<Cell> within = within(area);
    slots.forEach(
        (column, rows) -> rows.keySet().removeIf(row -> within.test(new Cell(column, row))));
    slots.values().removeIf(Map::isEmpty);
    loads.rowKeySet().removeIf(column -> column.storage().equals(area.storage()));
    changed.add(area.patch());
  }

  void storeAll() {
    store(cell -> true, EnumSet.of(State.WRITTEN));
  }

  /** Between tiles: holding more values than there are registers would only make them spill. */
  void relieve() {
    if (held() > reals.machine().registers()) {
      dropStored();
    }
    if (held() > reals.machine().registers()) {
      store(cell -> true, EnumSet.of(State.WRITTEN));
      dropStored();
    }
  }

  private long held() {
    return slots.values().stream()
        .flatMap(rows -> rows.values().stream())
        .flatMap(slot -> slot.value().parts().stream())
        .filter(part -> part.region != null)
        .distinct()
        .count();
  }

  /** A root stays, since a later quotient by it can then share an earlier one's reciprocal. */
  private void dropStored() {
    Predicate<Slot> spare = slot -> slot.state() == State.STORED && !slot.value().re().is("sqrt");
    slots.values().forEach(rows -> rows.values().removeIf(spare));
    slots.values().removeIf(Map::isEmpty);
    loads.clear();
  }

  /** Neighbouring rows that lie in one register go together. */
  private void store(Predicate<Cell> wanted, Set<State> states) {
    int width = reals.machine().width();
    slots.forEach(
        (column, rows) -> {
          SortedMap<Integer, Slot> run = new TreeMap<>();
          for (Map.Entry<Integer, Slot> entry : rows.entrySet()) {
            int row = entry.getKey();
            if (states.contains(entry.getValue().state()) && wanted.test(new Cell(column, row))) {
              if (!run.isEmpty() && (row != run.lastKey() + 1 || row % width == 0)) {
                store(column, run);
              }
              run.put(row, entry.getValue());
              entry.setValue(entry.getValue().now(State.STORED));
            }
          }
          store(column, run);
        });
  }

  /** Empties the run. */
  private void store(Memory.Column column, SortedMap<Integer, Slot> run) {
    if (run.isEmpty()) {
      return;
    }
    Optional<Index> limit = requireNonNull(run.get(run.firstKey())).limit();
    boolean apart =
        run.values().stream().noneMatch(slot -> slot.value().isVector())
            && run.values().stream()
                    .map(Slot::value)
                    .map(Value::re)
                    .map(Op::identity)
                    .distinct()
                    .count()
                > 1;
    if (limit.isEmpty() && (run.size() == 1 || apart)) {
      run.forEach((row, slot) -> memory.store(column, row, entry(slot)));
    } else {
      int base = run.firstKey() - run.firstKey() % reals.machine().width();
      Map<Integer, Slot> sources = new TreeMap<>();
      run.forEach((row, slot) -> sources.put(row - base, slot));
      memory.store(
          column,
          base,
          new Lanes(run.firstKey() - base, run.lastKey() + 1 - base, limit),
          gather(sources));
    }
    loads.row(column).clear();
    run.clear();
  }
}
