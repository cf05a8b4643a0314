package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.RuleInfo;
import org.dxter.Seed;
import org.dxter.Step;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm and scheme gives right code, also those that lose at the default sizes. */
class VariantsTest {
  /** Each row names a rule that must fire, and the rivals that are switched off to make it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          elemental | gemm-nn  | gemm-by-rows        | gemm-by-columns gemm-by-depth
          elemental | gemm-nn  | gemm-by-columns     | gemm-by-rows gemm-by-depth
          elemental | gemm-nn  | gemm-by-depth       | gemm-by-rows gemm-by-columns
          elemental | gemm-nn  | gemm-stationary-a   | gemm-stationary-b gemm-stationary-c sum-in-place
          elemental | trmm-rln | trmm-var1           | trmm-var2 trmm-by-rows
          elemental | trmm-rln | trmm-var2           | trmm-var1 trmm-by-rows
          elemental | trmm-rln | trmm-by-rows        | trmm-var*
          elemental | chol-l   | chol-var1           | chol-var2 chol-var3
          elemental | chol-l   | gemmt-inner-product | chol-var1 chol-var3 gemmt-stationary-c
          elemental | chol-l   | gemm-stationary-b   | chol-var1 chol-var3 gemm-stationary-a gemm-stationary-c
          elemental | chol-l   | chol-var3           | transposing-*
          elemental | chol-l   | transposing-gather  | chol-var1
          blis      | gemm-nn  | gemm-by-depth       | scale-with-first-block
          blis      | trmm-rln | trmm-var1           | trmm-var2
          blis      | trmm-rln | trmm-var2           | trmm-var1
          blis      | trsm-rlt | scale-with-first-solve | trsm-var2 scale-with-first-term
          blis      | trsm-rlt | scale-with-first-term  | trsm-var* scale-with-first-solve
          blis      | chol-l   | trsm-var1           | chol-var2 chol-var3 look-ahead-chol trsm-var2 scale-with-first-*
          blis      | chol-l   | trsm-var2           | chol-var2 chol-var3 look-ahead-chol trsm-var1 scale-with-first-*
          blis      | chol-l   | chol-var2           | chol-var1 chol-var3 look-ahead-chol
          blis      | chol-l   | chol-var3           | chol-var1 chol-var2 look-ahead-chol
          blis      | chol-u   | look-ahead-chol     | chol-var1
          blis      | triinv-u | look-ahead-triinv   | triinv-var1 triinv-var2 triinv-var3 triinv-backward
          blis      | lu       | look-ahead-lu       | lu-left
          blis      | lu       | lu-swapping-last    | look-ahead-lu lu-left lu-crout
          blis      | chol-u   | reuse-solved-adjoint | chol-var1
          blis      | two-sided-trsm-l | reuse-packed-sum | pack-right
          blis      | trsm-lln | reuse-solved-columns | trsm-var2
          blis      | trsm-rlt | reuse-solved-panel  | trsm-var2 pack-right
          """)
  void verifies(String target, String seed, String fires, String rivals) {
    Dxter dxter = Dxter.forTarget(target);
    for (String rival : rivals.split(" ")) {
      dxter = dxter.without(rival);
    }
    Implementation best = dxter.generate(seed);
    assertThat(best.derivation()).extracting(Step::rule).contains(fires);
    assertThat(best.verify()).matches(Verdict::passed);
    assertThat(best.code()).contains(fires);
  }

  /** The rule also has an instance for fusion alone, whose demand must not reach this one. */
  @Test
  void gemmScalesWithItsFirstUpdate() {
    Implementation best = Dxter.forTarget("blis").generate("gemm-nn");
    assertThat(best.derivation()).extracting(Step::rule).contains("scale-with-first-block");
  }

  @Test
  void onlyProductsThatAreEachOthersImageBecomeOne() {
    Dxter dxter = Dxter.forTarget("blis").size(64).threads(1);
    Implementation best = dxter.generate("her2k-uc");
    assertThat(best.derivation()).extracting(Step::rule).contains("gemmt2-by-images");
    assertThat(best.verify()).matches(Verdict::passed);
    Seed unlike =
        Seed.parse(
            """
            operation unlike(a: scalar, b: scalar, A: matrix[n, k], B: matrix[n, k],
                beta: scalar, C: symmetric[n, n]) {
              C := a * tril(A * transpose(B)) + b * tril(B * transpose(A)) + beta * C
            }
            """);
    assertThat(dxter.generate(unlike).derivation())
        .extracting(Step::rule)
        .contains("split-gemmt2")
        .doesNotContain("gemmt2-by-images");
  }

  @Test
  void largeSpdInverseIsFusedOnThreads() {
    Implementation best = Dxter.forTarget("blis").size(3000).generate("spd-inv-l");
    assertThat(best.derivation()).extracting(Step::rule).contains("fuse");
    assertThat(best.verify()).matches(Verdict::passed);
  }

  @Test
  void everyDistributedRuleTakesPartAndGivesRightCode() {
    Dxter dxter = Dxter.forTarget("elemental");
    List<Implementation> all = new ArrayList<>(Losers.all());
    assertThat(all.parallelStream().map(Implementation::verify)).allMatch(Verdict::passed);
    all.addAll(dxter.generateAll());
    all.add(dxter.generate(Cli.CHECKOUT + "/dxt-cli/src/test/resources/mixed.dxt"));
    all.add(dxter.generate(Programs.STRUCTURES));
    all.add(dxter.generate(Cli.CHECKOUT + "/dxt-cli/src/test/resources/unblocked.dxt"));
    // ControlTest and SafeguardsTest run the first two, and the third changes nothing.
    Stream<String> elsewhere =
        Stream.of("recursive-chol", "careful-inverse-and-product", "inverse-of-factor");
    assertThat(
            Stream.concat(
                elsewhere,
                all.stream().flatMap(each -> each.derivation().stream()).map(Step::rule)))
        .containsAll(dxter.rules().stream().map(RuleInfo::name).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"elemental", "blis"})
  void verifyTakesAPatternOfSeeds(String target) {
    Cli run = Cli.run("verify chol-* --target=" + target);
    assertThat(run.out().lines()).hasSize(2).allMatch(line -> line.startsWith("ok"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"elemental", "blis"})
  void ownSeedVerifies(String target) {
    String seed = Cli.CHECKOUT.resolve("dxt-cli/src/test/resources/mixed.dxt").toString();
    assertThat(Dxter.forTarget(target).generate(seed).verify()).matches(Verdict::passed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gemm-nn", "trmm-rln", "chol-l"})
  void pruningLosesNothingOnThreads(String seed) {
    Dxter dxter = Dxter.forTarget("blis");
    assertThat(dxter.generate(seed).cost())
        .isCloseTo(dxter.locallyBest(Integer.MAX_VALUE).generate(seed).cost(), within(1e-3));
  }
}
