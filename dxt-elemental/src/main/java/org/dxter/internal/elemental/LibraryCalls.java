package org.dxter.internal.elemental;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.dispatch.CostPrinter;
import org.dxter.internal.codegen.dispatch.Decision;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.dispatch.ModelPrinter;
import org.dxter.internal.codegen.dispatch.Quantity.Variable;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.core.rules.KnowledgeBase;

/** How a distributed library's routines tell their calls apart. */
final class LibraryCalls implements Dispatch.Calls {
  private static final Variable ROWS = Variable.parameter("r");
  private static final Variable COLUMNS = Variable.parameter("c");
  private static final Variable COMPLEX = Variable.parameter("complex");

  /** The cost model, with the fields that {@code ModelFor} sets for each call. */
  static ModelPrinter model(KnowledgeBase knowledge) {
    return new ModelPrinter(
        knowledge, Elemental.BLOCK, List.of(ROWS.name(), COLUMNS.name(), COMPLEX.name()));
  }

  /** Every call communicates, and so has time to evaluate the costs. */
  @Override
  public Decision decision(Routine routine) {
    return new Decision.Cheapest(
        Lists.transform(Headers.winners(routine), Headers::cost),
        Lists.transform(CostPrinter.sizes(routine.first()), Variable::size));
  }

  /** Its own grid, at sizes within a factor of the root of 2. */
  @Override
  public Map<Variable, Range<Double>> servedBy(Generated kept) {
    List<Long> grid = kept.choice().orElseThrow().workers().extents();
    Map<Variable, Range<Double>> calls = new HashMap<>();
    calls.put(ROWS, Range.singleton((double) grid.get(0)));
    calls.put(COLUMNS, Range.singleton((double) grid.get(1)));
    calls.put(COMPLEX, Range.singleton(kept.settings().isComplex() ? 1.0 : 0.0));
    kept.sizes()
        .forEach(
            (name, n) ->
                calls.put(
                    Variable.size(name),
                    Range.closed(Math.ceil(n / Math.sqrt(2)), Math.floor(n * Math.sqrt(2)))));
    return calls;
  }
}
