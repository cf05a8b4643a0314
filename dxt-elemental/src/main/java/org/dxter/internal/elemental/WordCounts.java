package org.dxter.internal.elemental;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.store.SavedGraph;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Costs;

/** The words that the cost model gives a winner in the cases that {@code words.cpp} counts. */
final class WordCounts {
  private static final long SIZE = 330;
  private static final int BLOCK = 36;

  /** What a word's price adds to a cost is the number of words. */
  private record Grid(int rows, int columns, Typing free, Typing paid) {}

  private final KnowledgeBase knowledge;
  private final List<Grid> grids;

  WordCounts(KnowledgeBase library) {
    knowledge = Machines.with(library, Map.of(Elemental.BLOCK, BLOCK, "complex", 0));
    grids = List.of(grid(2, 3), grid(3, 3));
  }

  private Grid grid(int rows, int columns) {
    Typing typing = knowledge.typing().repriced(Map.of("r", 1.0 * rows, "c", 1.0 * columns));
    return new Grid(
        rows,
        columns,
        typing.repriced(Map.of("per_word", 0.0)),
        typing.repriced(Map.of("per_word", 1.0)));
  }

  void print(String name, Generated winner, Listing out) {
    Graph graph =
        SavedGraph.of(winner.best().graph(), winner.knowledge().vocabulary())
            .restore(knowledge.typing());
    Map<String, Double> sizes =
        Maps.transformValues(
            Machines.sizes(winner.seed().sizes(), size -> SIZE), Long::doubleValue);
    for (Grid grid : grids) {
      double words =
          Costs.outermost(grid.paid(), sizes).total(graph)
              - Costs.outermost(grid.free(), sizes).total(graph);
      out.line(
          "if (model.r == %s && model.c == %s) costs[\"%s\"] = model.per_word * %s;"
              .formatted(grid.rows(), grid.columns(), name, Math.round(words)));
    }
  }
}
