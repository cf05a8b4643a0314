package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.RuleInfo;
import org.dxter.Step;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Search;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sections 5.3 and 5.4 of Marker's dissertation, at n = 80,000 on 40 x 40 with blocks of 128. */
class LapackLevelTest {
  private static final Dxter LARGE = Dxter.forTarget("elemental");
  private static final Set<String> MOVES =
      LARGE.rules().stream()
          .filter(rule -> rule.kind().equals("conversion"))
          .map(RuleInfo::name)
          .collect(Collectors.toSet());

  private static List<String> rules(Implementation implementation) {
    return implementation.derivation().stream().map(Step::rule).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"spd-inv-l", "spd-inv-u"})
  void spdInverseIsOneLoopWithBothIdentities(String seed) {
    Implementation best = LARGE.generate(seed);
    assertThat(best.code()).containsOnlyOnce("for (").doesNotContain("LocalTrmm");
    assertThat(rules(best))
        .startsWith("chol-var3", "triinv-var3", "trtrmm-var1", "fuse", "fuse")
        .contains("solve-before-inverting")
        .anyMatch(rule -> rule.startsWith("reassociate-"));
    for (String optimization : List.of("fuse", "reassociate-*", "sharing", "transposing-*")) {
      assertThat(LARGE.without(optimization).generate(seed).cost()).isGreaterThan(best.cost());
    }
  }

  @ParameterizedTest
  @CsvSource({"two-sided-trmm, l", "two-sided-trmm, u", "two-sided-trsm, l", "two-sided-trsm, u"})
  void twoSidedOperationsAreVariant4AndAddWhereTheirNeighboursWork(String name, String triangle) {
    assertThat(rules(LARGE.generate(name + "-" + triangle)))
        .startsWith(name + "-var4")
        .contains("axpy-in");
  }

  /** A surcharge on every move finds a body as short as the original DxTer's. It costs more. */
  @ParameterizedTest
  @CsvSource({
    "trmm-rln, 5",
    "chol-l, 7",
    "triinv-l, 8",
    "spd-inv-l, 11",
    "two-sided-trmm-l, 14",
    "two-sided-trsm-l, 16"
  })
  void movesBeyondTheOriginalsLowerTheCost(String seed, int original, @TempDir Path folder)
      throws IOException {
    Path surcharge =
        Files.writeString(
            folder.resolve("surcharge.dxt"),
            """
            define scatter(w) = 1e9 + (per_copy + per_miss) * width * w
            define copy(w, step) = if(step < 16, 1e9 + per_copy * width * w, scatter(w))
            """);
    // The original has no second arm for extreme data.
    Settings settings = Settings.DEFAULT.without("careful-*");
    Generated best = generate(settings, seed);
    Generated brief = generate(settings.knowledge(surcharge), seed);
    assertThat(moves(brief)).isLessThanOrEqualTo(original);
    if (moves(best) > original) {
      Costs costs = Costs.outermost(best.knowledge().typing(), Map.of("m", 8e4, "n", 8e4));
      assertThat(costs.total(best.best().graph())).isLessThan(costs.total(brief.best().graph()));
    }
  }

  private static Generated generate(Settings settings, String seed) {
    return new Generator(new Elemental(), settings, List.of(seed))
        .generateAll(Search.Progress.SILENT)
        .get(0);
  }

  private static long moves(Generated generated) {
    return generated.result().best().derivation().stream()
        .filter(line -> MOVES.contains(line.rule()))
        .count();
  }

  @Test
  void boundsLoseNothing() {
    requireSameCosts(LARGE, "gemm-nn", "her*-ln", "tr*m-*ln", "chol-l", "triinv-l", "lu");
  }

  @Test
  void boundsLoseNothingOnMoreSeedsAndGrids() {
    for (Dxter dxter :
        List.of(LARGE, LARGE.size(100).grid(1, 7), LARGE.size(500).grid(4, 6).type('z'))) {
      requireSameCosts(
          dxter,
          "gemm-n*",
          "hemm-*l",
          "her*-l*",
          "tr*m-*ln",
          "chol-*",
          "triinv-l",
          "trtrmm-u",
          "lu*");
    }
  }

  private static void requireSameCosts(Dxter dxter, String... seeds) {
    assertThat(dxter.generateAll(seeds))
        .zipSatisfy(
            dxter.locallyBest(Integer.MAX_VALUE).generateAll(seeds),
            (fast, plain) ->
                assertThat(fast.cost())
                    .as(fast.name())
                    .isCloseTo(plain.cost(), within(1e-8 * plain.cost())));
  }

  /** The plain search finishes these only with fewer rules. Long bodies are where outlooks work. */
  @ParameterizedTest
  @CsvSource({
    "spd-inv-l, chol-var1 chol-var2 triinv-var1 triinv-var2 triinv-var4 triinv-backward"
        + " trtrmm-var2 trtrmm-var3 reassociate-right gemm-stationary-a",
    "two-sided-trmm-l, two-sided-*-var1 two-sided-*-var2 two-sided-*-var5",
    "two-sided-trsm-l, two-sided-*-var1 two-sided-*-var2 two-sided-*-var5 gemm-stationary-a"
  })
  void outlooksLoseNothing(String seed, String leftOut) {
    Dxter fewer = LARGE.budget(1_000_000_000);
    for (String rule : (leftOut + " keep-* *-inner-product gemm-stationary-b*").split(" ")) {
      fewer = fewer.without(rule);
    }
    for (Dxter dxter : List.of(fewer, fewer.size(500).grid(2, 3))) {
      Implementation fast = dxter.generate(seed);
      Implementation plain = dxter.locallyBest(Integer.MAX_VALUE).generate(seed);
      assertThat(fast.cost()).isCloseTo(plain.cost(), within(1e-8 * plain.cost()));
      assertThat(fast.graphsSearched()).isLessThan(plain.graphsSearched() / 4);
    }
  }

  @Test
  void resultIsTheSameOnAnyNumberOfThreads() throws Exception {
    Set<String> results = new HashSet<>();
    for (int threads : List.of(1, 2, 7)) {
      ForkJoinPool pool = new ForkJoinPool(threads);
      Implementation best = pool.submit(() -> LARGE.generate("spd-inv-l")).get();
      results.add(best.graphsSearched() + best.code());
      pool.shutdown();
    }
    assertThat(results).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"chol-l", "spd-inv-l", "two-sided-trsm-l"})
  void searchDoesNotGrowWithTheSizes(String seed) {
    long usual = LARGE.generate(seed).graphsSearched();
    assertThat(LARGE.size(2_000_000_000).generate(seed).graphsSearched()).isLessThan(2 * usual);
  }
}
