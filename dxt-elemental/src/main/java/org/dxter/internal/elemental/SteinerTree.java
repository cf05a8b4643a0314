package org.dxter.internal.elemental;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cheapest tree from vertex 0 of a directed graph that reaches some vertex of each group, by
 * the Dreyfus-Wagner recurrence. Its work is exponential only in the number of groups.
 *
 * @param edges the edges of the tree, each after the one that leads to it
 * @param reached for each group, its vertex in the tree
 */
record SteinerTree(List<Edge> edges, List<Integer> reached) {
  /** An edge, which the caller knows by its position in the list. */
  record Edge(int id, int from, int to, double cost) {}

  /** The cheapest way known to serve a set of groups from one vertex. */
  private record Way(double cost, @Nullable Edge first, int split) {}

  private static final Way NONE = new Way(Double.POSITIVE_INFINITY, null, 0);

  static Optional<SteinerTree> solve(int vertices, List<Edge> edges, List<Set<Integer>> groups) {
    Way[][] best = new Way[1 << groups.size()][vertices];
    for (int set = 1; set < best.length; set++) {
      for (int v = 0; v < vertices; v++) {
        boolean single = Integer.bitCount(set) == 1;
        boolean here = single && groups.get(Integer.numberOfTrailingZeros(set)).contains(v);
        best[set][v] = here ? new Way(0, null, 0) : NONE;
        for (int part = (set - 1) & set; part > 0; part = (part - 1) & set) {
          improve(best[set], v, new Way(best[part][v].cost + best[set ^ part][v].cost, null, part));
        }
      }
      for (boolean changed = true; changed; ) {
        changed = false;
        for (Edge edge : edges) {
          changed |=
              improve(best[set], edge.from, new Way(edge.cost + best[set][edge.to].cost, edge, 0));
        }
      }
    }
    if (best[best.length - 1][0].equals(NONE)) {
      return Optional.empty();
    }
    Map<Integer, Edge> into = new LinkedHashMap<>();
    Integer[] reached = new Integer[groups.size()];
    collect(best, best.length - 1, 0, into, reached);
    return Optional.of(new SteinerTree(List.copyOf(into.values()), List.of(reached)));
  }

  /** Differences below rounding do not count, so that ties go to the earlier edge. */
  private static boolean improve(Way[] ways, int vertex, Way way) {
    if (way.cost < ways[vertex].cost * (1 - 1e-12)) {
      ways[vertex] = way;
      return true;
    }
    return false;
  }

  private static void collect(
      Way[][] best, int set, int v, Map<Integer, Edge> into, Integer[] reached) {
    Way way = best[set][v];
    if (way.first != null) {
      if (way.first.to != 0) {
        into.putIfAbsent(way.first.to, way.first);
      }
      collect(best, set, way.first.to, into, reached);
    } else if (way.split != 0) {
      collect(best, way.split, v, into, reached);
      collect(best, set ^ way.split, v, into, reached);
    } else {
      reached[Integer.numberOfTrailingZeros(set)] = v;
    }
  }
}
