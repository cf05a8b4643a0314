package org.dxter.internal.dla.numeric;

import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.dla.matrix.Scalars;

/** The machine on which every matrix is held whole, in one place. */
public record SharedMemory(Execution execution) implements Simulator<Dense> {
  public static final Simulator.Factory FACTORY =
      (random, execution) -> new SharedMemory(execution);

  @Override
  public Dense load(Type type, Dense matrix) {
    return matrix.copy();
  }

  @Override
  public Dense fetch(Dense value) {
    return value;
  }

  @Override
  public Dense number(double value) {
    return Dense.scalar(new Complex(value));
  }

  @Override
  public List<Dense> apply(Call call, List<Dense> inputs, Frame<Dense> frame) {
    if (call.isView()) {
      return List.of(Meaning.view(call, inputs));
    }
    Meaning meaning = new Meaning(call, inputs, execution);
    List<Dense> values = meaning.values();
    meaning.store(values, Simulator.overwritten(call, inputs));
    return Simulator.results(call, inputs, fresh -> values.get(call.results().indexOf(fresh)));
  }

  @Override
  public int extent(Dense value, int axis) {
    return value.axis(axis).length();
  }

  @Override
  public Dense slice(Dense value, int axis, int from, int to) {
    return value.slice(axis, from, to);
  }

  @Override
  public Dense join(Dense first, Dense second, int axis) {
    return first.join(second, axis);
  }

  @Override
  public double real(Dense number) {
    return number.get(0, 0).getReal();
  }

  @Override
  public boolean holds(Dense number) {
    return Scalars.holds(number.get(0, 0));
  }
}
