package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SteinerTreeTest {
  private static final int VERTICES = 6;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void costsWhatTheBestSubsetOfEdgesDoes(int groupCount) {
    Random random = new Random(groupCount);
    for (int trial = 0; trial < 50; trial++) {
      List<SteinerTree.Edge> edges =
          IntStream.range(0, 11)
              .mapToObj(
                  id ->
                      new SteinerTree.Edge(
                          id,
                          random.nextInt(VERTICES),
                          random.nextInt(VERTICES),
                          random.nextInt(6)))
              .toList();
      List<Set<Integer>> groups =
          Stream.generate(
                  () -> Set.copyOf(List.of(random.nextInt(VERTICES), random.nextInt(VERTICES))))
              .limit(groupCount)
              .toList();
      Optional<Double> best =
          Sets.powerSet(Set.copyOf(edges)).stream()
              .filter(
                  subset -> groups.stream().noneMatch(g -> Collections.disjoint(g, reach(subset))))
              .map(SteinerTreeTest::cost)
              .min(Comparator.naturalOrder());
      Optional<SteinerTree> tree = SteinerTree.solve(VERTICES, edges, groups);
      assertThat(tree.map(found -> cost(found.edges()))).isEqualTo(best);
      tree.ifPresent(found -> assertThat(reach(found.edges())).containsAll(found.reached()));
    }
  }

  private static double cost(Collection<SteinerTree.Edge> edges) {
    return edges.stream().mapToDouble(SteinerTree.Edge::cost).sum();
  }

  private static Set<Integer> reach(Collection<SteinerTree.Edge> edges) {
    Set<Integer> reached = new HashSet<>(Set.of(0));
    for (int round = 0; round < VERTICES; round++) {
      edges.stream()
          .filter(edge -> reached.contains(edge.from()))
          .toList()
          .forEach(edge -> reached.add(edge.to()));
    }
    return reached;
  }
}
