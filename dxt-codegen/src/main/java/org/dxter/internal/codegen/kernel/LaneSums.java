package org.dxter.internal.codegen.kernel;

import com.google.common.collect.Maps;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.dla.matrix.Summing;

/** Keeps a register of partial sums for each entry that a loop adds to, one sum in each lane. */
record LaneSums(Trace trace, Loop loop) {
  private Node total() {
    return loop.inputs().get(Summing.total(loop));
  }

  /** Whether the loop's iterations can take the lanes, and the registers can hold the sums. */
  boolean fit() {
    return Summing.isIn(loop)
        && Iterations.goDown(loop)
        && Iterations.areAlike(loop)
        && Iterations.onlyCompute(loop)
        && loop.header().axes().get(Summing.total(loop)).isEmpty()
        && total().type().is("matrix")
        && trace.area(total()).isConstant()
        && entries(trace.area(total())).size() <= trace.machine().registers();
  }

  private static List<Area> entries(Area area) {
    int rows = area.lengths().get(0).constant();
    return IntStream.range(0, rows * area.lengths().get(1).constant())
        .mapToObj(at -> area.entry(at % rows, at / rows))
        .toList();
  }

  /**
   * Traces a loop over whole registers, which is to wrap its body by the operator that it is given.
   */
  void keep(Consumer<UnaryOperator<Consumer<Registers>>> loopAround) {
    Area total = trace.area(total());
    Lanes all = Lanes.of(0, trace.machine().width());
    // To the body, each lane has a matrix of its own, as in a batch. None of them reaches memory.
    Storage.Stack stack = new Storage.Stack(entries(total).size(), Index.ZERO);
    Area partial =
        Area.of(
            new Storage(
                "",
                total.lengths().get(0),
                Optional.empty(),
                0,
                Optional.of(stack),
                Optional.empty()),
            total.lengths());
    Numbers numbers = new Numbers(trace.reals());
    Map<Area, Variable> sums =
        Maps.toMap(
            entries(partial),
            any -> Variable.of(numbers.of(0), true, trace.reals(), trace.kernel().names()));
    trace.areas().put(total().home(), partial);
    loopAround.accept(
        body ->
            inner -> {
              sums.forEach((entry, sum) -> inner.write(entry, all, sum.read(inner.reals())));
              body.accept(inner);
              sums.forEach((entry, sum) -> sum.write(inner.read(entry, all), inner.reals()));
              inner.drop(partial);
            });
    trace.areas().put(total().home(), total);
    Iterator<Variable> next = sums.values().iterator();
    for (Area entry : entries(total)) {
      Value before = trace.registers().read(entry, Lanes.NONE);
      trace
          .registers()
          .write(entry, Lanes.NONE, numbers.add(before, across(next.next().read(trace.reals()))));
    }
  }

  /** The sum of all the entries in a value. */
  private Value across(Value x) {
    Pairs pairs = new Pairs(trace.reals());
    return x.paired()
        ? pairs.entry(new Value(folded(pairs.join(x), 2), trace.reals().number(0), true), 0)
        : x.map(part -> trace.reals().lane(folded(part, 1), 0));
  }

  /** Adds the halves of a register until so many lanes are left. */
  private Op folded(Op register, int left) {
    Reals reals = trace.reals();
    Op sum = register;
    for (int half = reals.machine().lanes() / 2; half >= left; half /= 2) {
      int apart = half;
      sum = reals.add(sum, reals.shuffle(sum, sum, at -> at ^ apart));
    }
    return sum;
  }
}
