package org.dxter.internal.core;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.dxter.internal.core.Sorting.rules;
import static org.dxter.internal.core.Sorting.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.Solution;
import org.junit.jupiter.api.Test;

class SearchTest {
  private static final String SORT = "operation f(L: list[n]) { L := sort(L) }\n";
  private static final String SHUFFLE_THEN_SORT =
      "operation f(L: list[n]) { L := shuffle(L) L := sort(L) }";
  private static final Search.Limits ALL =
      new Search.Limits(Integer.MAX_VALUE, true, 1_000_000, () -> false);

  @Test
  void costPicksTheRefinement() {
    assertThat(rules(search(SORT, 16))).containsExactly("insertion-sort");
    assertThat(rules(search(SORT, 1024))).containsExactly("merge-sort");
    assertThat(search(SORT, 1024).cost()).isCloseTo(10 * 1024 * 10, within(1e-6));
  }

  @Test
  void modeSeesWhatRemainsOfTheLoopAroundIt() {
    String text =
        """
        operation f(L: list[n]) { L := negated(L) }
        loop hidden share if(remaining > 0, 0, 1) cost 0
        refinement hide:
            L := negated(L)
         => sweep L forward { hidden { L1 := Negate(L1) } }
        phase refine { use hide from abstract by run }
        """;
    // Only the last run counts, which is ragged or is the whole list.
    assertThat(search(text, 83).cost()).isCloseTo(3, within(1e-9));
    assertThat(search(text, 8).cost()).isCloseTo(8, within(1e-9));
  }

  @Test
  void templateClauseUsesAnEarlierOnesVariable() {
    String text =
        """
        refinement shuffle-first for first in Shuffle for step in first:
            L := sort(L) @abstract
         => L := step(L)
            L := MergeSort(L)
        """;
    assertThat(Sorting.knowledge(text).rules())
        .filteredOn(rule -> rule.name().equals("shuffle-first"))
        .extracting(Rule::detail)
        .containsExactly("Shuffle Shuffle");
  }

  @Test
  void conditionFiresOnlyWhereItHolds() {
    assertThat(rules(search("operation f(L: list[n]) { L := sort(L) L := sort(L) }", 16)))
        .containsExactly("insertion-sort", "already-sorted");
  }

  @Test
  void optimizationCrossesTheBoundaryBetweenRefinements() {
    assertThat(rules(search(SHUFFLE_THEN_SORT, 1024)))
        .containsExactly("fisher-yates", "merge-sort", "drop-shuffle");
  }

  @Test
  void locallyBestPruningCanMissWhatOnlyAnOptimizationMakesBest() {
    // At 58, insertion sort wins alone, but by less than the shuffle that merge sort can drop.
    Solution greedy =
        search(SHUFFLE_THEN_SORT, 58, new Search.Limits(1, false, 1_000_000, () -> false));
    Solution full = search(SHUFFLE_THEN_SORT, 58, ALL);
    assertThat(rules(greedy)).contains("insertion-sort");
    assertThat(rules(full)).contains("drop-shuffle");
    assertThat(full.cost()).isLessThan(greedy.cost());
  }

  @Test
  void simplifierLeavesNoAlternative() {
    String text =
        "operation f(L: list[n]) { L := negated(L) L := negated(L) L := sort(L) }"
            + " simplifier twice: negated(negated(L)) => L";
    assertThat(rules(search(text, 16))).containsExactly("twice", "insertion-sort");
  }

  @Test
  void templateMakesAnInstanceForEachRow() {
    KnowledgeBase knowledge =
        Sorting.knowledge(
            """
            set sorters = MergeSort, InsertionSort
            simplifier again for first, second in sorters: second(first(L)) => first(L)
            """);
    assertThat(knowledge.simplifiers().stream().map(Rule::detail))
        .containsExactly(
            "MergeSort MergeSort",
            "MergeSort InsertionSort",
            "InsertionSort MergeSort",
            "InsertionSort InsertionSort");
  }

  @Test
  void duplicatesEndRulesThatUndoEachOther() {
    String text =
        SORT
            + """
            optimization swap for (a, b) in (MergeSort, InsertionSort), (InsertionSort, MergeSort): a(L) => b(L)
            phase optimize { use swap }
            """;
    assertThat(search(text, 16).cost()).isEqualTo(256);
  }

  @Test
  void separateLoopsAddTheirAlternatives() {
    String seed =
        IntStream.range(0, 20)
            .mapToObj(i -> "L := negated(L)")
            .collect(joining(" ", "operation f(L: list[n]) {", "}"));
    KnowledgeBase knowledge =
        Sorting.knowledge(
            seed
                + """
                primitive Slow(L: list[n] unsorted) means L := negated(L) cost 2 * n code "slow($L);"
                refinement slowly: L := negated(L) @abstract when n <= run => L := Slow(L)
                """);
    Search.Result result =
        Search.run(
            knowledge,
            knowledge.program(knowledge.seed("f")),
            Costs.outermost(knowledge.typing(), Map.of("n", 100.0)),
            ALL,
            Search.Progress.SILENT);
    assertThat(result.best().cost()).isCloseTo(2000, within(1e-9));
    assertThat(result.graphs()).isEqualTo(22);
  }

  @Property(seed = "1", tries = 40)
  void loopCostIsTheSumOverItsIterations(@ForAll @IntRange(min = 1, max = 100_000) int n) {
    String text =
        """
        interface scan(L: list[n]) means L := scan(L)
        primitive Step(Done: list[d], Rest: list[r], L: list[n]) means L := scan(L) cost d * d * r + n code ""
        refinement scan-by-runs: L := scan(L) => sweep L forward { L1 := Step(L0, L2, L1) }
        phase refine { use scan-by-runs by run }
        operation f(L: list[n]) { L := scan(L) }
        """;
    double sum = 0;
    for (double done = 0; done < n; done += 8) {
      double size = Math.min(8, n - done);
      sum += done * done * (n - done - size) + size;
    }
    assertThat(search(text, n).cost()).isCloseTo(sum, within(1e-9 * sum));
  }

  @Test
  void winnerRunsAndReadersGoBeforeTheOverwriter() {
    // L is the first result, so a plain traversal would negate it before it is added to M.
    Solution best =
        search(
            "operation f(L: list[n], M: list[n]) { L := shuffle(L) M := add(L, M) L := negated(L) L"
                + " := sort(L) }",
            7);
    List<Integer> first = new ArrayList<>(List.of(3, 1, 4, 1, 5, 9, 2));
    List<Integer> second = new ArrayList<>(Collections.nCopies(7, 10));
    Sorting.run(best.graph(), first, second);
    assertThat(first).containsExactly(-9, -5, -4, -3, -2, -1, -1);
    assertThat(second).containsExactlyInAnyOrder(13, 11, 14, 11, 15, 19, 12);
  }

  @Test
  void equalComputationsAreOneNode() {
    KnowledgeBase knowledge = Sorting.knowledge(SORT);
    Supplier<Node> result = () -> knowledge.program(knowledge.seed("f")).graph().results().get(0);
    assertThat(result.get()).isSameAs(result.get());
  }
}
