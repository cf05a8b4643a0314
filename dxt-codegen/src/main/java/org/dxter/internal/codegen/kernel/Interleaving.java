package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Gives the trace of a batch a copy of each matrix in which the problems are interleaved, so that a
 * register holds one entry of them all. The seed then runs as it would on single numbers.
 */
final class Interleaving {
  private final Trace trace;
  private final Registers stacked;
  private final Lanes problems;
  private final Map<Node.Parameter, Area> originals = new LinkedHashMap<>();

  /** The trace knows the caller's arrays so far. The map gives their names. */
  Interleaving(Trace trace, Map<Node.Parameter, String> operands) {
    this.trace = trace;
    stacked =
        new Registers(new Reals(trace.machine().with(Machine.Layout.ENTRIES), trace.region()));
    problems = Lanes.of(0, trace.machine().lanes());
    Maps.filterKeys(operands, operand -> !Matrices.isScalar(operand.type()))
        .forEach(
            (operand, name) -> {
              Area original = trace.area(operand);
              originals.put(operand, original);
              trace
                  .areas()
                  .put(
                      operand,
                      trace
                          .kernel()
                          .allocate(operand, name + "_lanes", original.lengths(), trace.region()));
            });
    trace.kernel().weigh();
  }

  void copyIn() {
    originals.keySet().forEach(operand -> copy(operand, true));
  }

  void copyOut(Predicate<Node.Parameter> written) {
    Maps.filterKeys(originals, written::test).keySet().forEach(operand -> copy(operand, false));
    originals.keySet().forEach(operand -> trace.registers().drop(trace.area(operand)));
  }

  /** Unless all is tiny, a loop takes most entries, even those of a triangle that is not read. */
  private void copy(Node.Parameter operand, boolean in) {
    Area original = requireNonNull(originals.get(operand));
    Area own = trace.area(operand);
    int rows = own.lengths().get(0).constant();
    int entries = rows * own.lengths().get(1).constant();
    boolean looping = !trace.kernel().isTiny() && (in || operand.type().is("matrix"));
    int done = looping ? entries / lanes() * lanes() : 0;
    if (done > 0) {
      trace.registers().forget(own);
      int rounds = entries / lanes();
      Region inside = trace.region().loop(rounds);
      Index at = Index.of(trace.kernel().names().numbered("e"));
      Sides sides = new Sides(stacked.inside(inside), trace.registers().inside(inside));
      for (int next = 0; next < lanes(); next++) {
        UnaryOperator<Area> run = area -> area.slice(0, at, at.plus(lanes()));
        move(sides, run.apply(original).entry(next, 0), run.apply(own).entry(next, 0), in);
      }
      sides.stacked().storeAll();
      sides.interleaved().storeAll();
      String head = "for (long %s = 0; %1$s < %s; %1$s += %s)".formatted(at, done, lanes());
      trace.region().nest(inside, List.of(), none -> head);
    }
    for (int at = done; at < entries; at++) {
      int row = at % rows;
      int column = at / rows;
      if (!operand.type().is(row < column ? "lower" : "upper") || row == column) {
        move(
            new Sides(stacked, trace.registers()),
            original.entry(row, column),
            own.entry(row, column),
            in);
      }
    }
    stacked.storeAll();
  }

  private record Sides(Registers stacked, Registers interleaved) {}

  private int lanes() {
    return trace.machine().lanes();
  }

  private void move(Sides sides, Area original, Area own, boolean in) {
    if (in) {
      sides.interleaved().write(own, Lanes.NONE, sides.stacked().read(original, problems));
    } else {
      sides.stacked().write(original, problems, sides.interleaved().read(own, Lanes.NONE));
    }
  }
}
