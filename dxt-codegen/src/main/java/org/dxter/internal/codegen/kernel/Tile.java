package org.dxter.internal.codegen.kernel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;

/** Keeps the small matrices that pass whole through a loop in registers. */
record Tile(Trace trace, Loop loop) {
  /** Some entries of one column that share a register. */
  private record Piece(Area first, Lanes lanes) {}

  /**
   * Traces a loop, which is given what to write before its head, and an operator to wrap its body
   * by.
   */
  void keep(BiConsumer<String, UnaryOperator<Consumer<Registers>>> loopAround) {
    Registers outer = trace.registers();
    Map<Piece, Variable> sums = new LinkedHashMap<>();
    List<Area> tiles = new ArrayList<>();
    for (Node.Parameter written : loop.written()) {
      Node input = loop.inputs().get(written.index());
      List<Piece> pieces =
          written.part().isEmpty() && input.type().is("matrix")
              ? pieces(trace.area(input))
              : List.of();
      for (Piece piece : pieces) {
        Value first = outer.read(piece.first(), piece.lanes());
        sums.put(
            piece,
            Variable.of(first, piece.lanes().areMany(), trace.reals(), trace.kernel().names()));
      }
      if (!pieces.isEmpty()) {
        tiles.add(trace.area(input));
      }
    }
    tiles.forEach(outer::drop);
    Machine machine = trace.machine();
    boolean full =
        4 * sums.size() * machine.parts() >= 3 * machine.registers()
            && sums.keySet().stream().allMatch(piece -> piece.lanes().limit().isEmpty());
    loopAround.accept(
        full ? machine.spellings().text("before_full_tile") : "",
        body ->
            inner -> {
              sums.forEach(
                  (piece, sum) ->
                      inner.write(piece.first(), piece.lanes(), sum.read(inner.reals())));
              body.accept(inner);
              Region region = inner.reals().region();
              region.onlyAccumulates =
                  region.ops.stream()
                      .noneMatch(op -> op.kind == Op.Kind.NOTHING || op.kind == Op.Kind.COUNT);
              sums.forEach(
                  (piece, sum) ->
                      sum.write(inner.read(piece.first(), piece.lanes()), inner.reals()));
              tiles.forEach(inner::drop);
            });
    sums.forEach(
        (piece, sum) -> outer.write(piece.first(), piece.lanes(), sum.read(trace.reals())));
  }

  /** None, if the registers cannot hold them. */
  private List<Piece> pieces(Area area) {
    Index rows = area.lengths().get(0);
    Index columns = area.lengths().get(1);
    Optional<Index> limit = trace.kernel().limitOf(rows);
    int width = trace.machine().width();
    int registers = trace.machine().registers();
    if (trace.lanes().areMany()
        || !columns.isConstant()
        || !(rows.isConstant()
            || (limit.isPresent() && (area.offset(0) + rows.constant()) % width == 0))
        || (long) rows.constant() * columns.constant() > (long) registers * width) {
      return List.of();
    }
    List<Piece> pieces = new ArrayList<>();
    for (int column = 0; column < columns.constant(); column++) {
      int at = column;
      Lanes.cover(area.offset(0), rows.constant(), limit, width)
          .forEach((row, lanes) -> pieces.add(new Piece(area.entry(row, at).along(0), lanes)));
    }
    return pieces;
  }

  /**
   * Reads a few factors before the loop, since a compiler must fear that its stores change them.
   */
  void readFactors(Node matrix) {
    Area area = trace.area(matrix);
    if (area.isConstant() && !trace.lanes().areMany()) {
      int rows = area.lengths().get(0).constant();
      int count = rows * area.lengths().get(1).constant();
      for (int at = 0; at < count && count <= trace.machine().registers(); at++) {
        trace.registers().read(area.entry(at % rows, at / rows), Lanes.NONE);
      }
    }
  }

  /** Reads a small diagonal before the loop, so that its reciprocals are computed there. */
  void readAhead(Node triangle) {
    Area area = trace.area(triangle);
    if (area.isConstant()
        && area.along().isEmpty()
        && area.lengths().stream().allMatch(n -> n.constant() <= trace.machine().registers())) {
      int order = Math.min(area.lengths().get(0).constant(), area.lengths().get(1).constant());
      for (int at = 0; at < order && !triangle.type().is("unit"); at++) {
        trace.registers().read(area.entry(at, at), Lanes.NONE);
      }
    }
  }
}
