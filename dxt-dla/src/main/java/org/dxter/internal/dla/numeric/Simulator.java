package org.dxter.internal.dla.numeric;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.run.Semantics;

/** A target's machine in the JVM, with a way in and out for whole matrices. */
public interface Simulator<D> extends Semantics<D> {
  /** A copy of a matrix, held as the target holds values of this type. */
  D load(Type type, Dense matrix);

  /** The whole matrix. An entry whose copies disagree is NaN. */
  Dense fetch(D value);

  /** The data that a call overwrites. */
  static <D> List<D> overwritten(Call call, List<D> inputs) {
    return Lists.transform(call.overwritten(), value -> inputs.get(call.inputs().indexOf(value)));
  }

  /** The data of a call's results: what it overwrites, and then what a function makes. */
  static <D> List<D> results(Call call, List<D> inputs, Function<Node, D> fresh) {
    List<D> results = new ArrayList<>(overwritten(call, inputs));
    call.fresh().forEach(each -> results.add(fresh.apply(each)));
    return results;
  }

  /** Makes a simulator for one run. */
  interface Factory {
    Simulator<?> create(Random random, Execution execution);

    /** The simulator of finished code, with all that the target adds as it lowers it. */
    default Factory running(Program code) {
      return this;
    }
  }
}
