package org.dxter.internal.elemental;

import java.util.Arrays;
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

  /** For each vertex, the cheapest way known to serve one set of groups: an edge or a split. */
  private static final class Ways {
    final double[] cost;
    final @Nullable Edge[] first;
    final int[] split;

    Ways(int vertices) {
      cost = new double[vertices];
      first = new Edge[vertices];
      split = new int[vertices];
      Arrays.fill(cost, Double.POSITIVE_INFINITY);
    }

    /** Differences below rounding do not count, so that ties go to the earlier edge. */
    boolean improve(int vertex, double newCost, @Nullable Edge edge, int part) {
      boolean better = newCost < cost[vertex] * (1 - 1e-12);
      if (better) {
        cost[vertex] = newCost;
        first[vertex] = edge;
        split[vertex] = part;
      }
      return better;
    }
  }

  static Optional<SteinerTree> solve(int vertices, List<Edge> edges, List<Set<Integer>> groups) {
    Edge[] all = edges.toArray(Edge[]::new);
    Ways[] best = new Ways[1 << groups.size()];
    for (int set = 1; set < best.length; set++) {
      Ways ways = new Ways(vertices);
      best[set] = ways;
      if (Integer.bitCount(set) == 1) {
        groups.get(Integer.numberOfTrailingZeros(set)).forEach(v -> ways.improve(v, 0, null, 0));
      }
      for (int part = (set - 1) & set; part > (set ^ part); part = (part - 1) & set) {
        for (int v = 0; v < vertices; v++) {
          ways.improve(v, best[part].cost[v] + best[set ^ part].cost[v], null, part);
        }
      }
      for (boolean changed = true; changed; ) {
        changed = false;
        for (Edge edge : all) {
          changed |= ways.improve(edge.from, edge.cost + ways.cost[edge.to], edge, 0);
        }
      }
    }
    if (Double.isInfinite(best[best.length - 1].cost[0])) {
      return Optional.empty();
    }
    Map<Integer, Edge> into = new LinkedHashMap<>();
    Integer[] reached = new Integer[groups.size()];
    collect(best, best.length - 1, 0, into, reached);
    return Optional.of(new SteinerTree(List.copyOf(into.values()), List.of(reached)));
  }

  private static void collect(
      Ways[] best, int set, int v, Map<Integer, Edge> into, Integer[] reached) {
    Edge first = best[set].first[v];
    int split = best[set].split[v];
    if (first != null) {
      if (first.to != 0) {
        into.putIfAbsent(first.to, first);
      }
      collect(best, set, first.to, into, reached);
    } else if (split != 0) {
      collect(best, split, v, into, reached);
      collect(best, set ^ split, v, into, reached);
    } else {
      reached[Integer.numberOfTrailingZeros(set)] = v;
    }
  }
}
