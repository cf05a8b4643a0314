package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Seed;
import org.dxter.Step;
import org.dxter.Verdict;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm and scheme gives right code, also those that lose at the default sizes. */
class VariantsTest {
  private static final Dxter DXTER = Dxter.forTarget("blis");

  /** Each row names a rule that must fire, and the rivals that are switched off to make it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gemm-nn  | gemm-by-depth       | scale-with-first-block
          trmm-rln | trmm-var1           | trmm-var2
          trmm-rln | trmm-var2           | trmm-var1
          trsm-rlt | scale-with-first-solve | trsm-var2 scale-with-first-term
          trsm-rlt | scale-with-first-term  | trsm-var* scale-with-first-solve
          chol-l   | trsm-var1           | chol-var2 chol-var3 look-ahead-chol trsm-var2 scale-with-first-*
          chol-l   | trsm-var2           | chol-var2 chol-var3 look-ahead-chol trsm-var1 scale-with-first-*
          chol-l   | chol-var2           | chol-var1 chol-var3 look-ahead-chol
          chol-l   | chol-var3           | chol-var1 chol-var2 look-ahead-chol
          chol-u   | look-ahead-chol     | chol-var1
          triinv-u | look-ahead-triinv   | triinv-var1 triinv-var2 triinv-var3 triinv-backward
          lu       | look-ahead-lu       | lu-left
          lu       | lu-swapping-last    | look-ahead-lu lu-left lu-crout
          chol-u   | reuse-solved-adjoint | chol-var1
          two-sided-trsm-l | reuse-packed-sum | pack-right
          trsm-lln | reuse-solved-columns | trsm-var2
          trsm-rlt | reuse-solved-panel  | trsm-var2 pack-right
          """)
  void verifies(String seed, String fires, String rivals) {
    Checks.assertVariantIsRight(DXTER, seed, fires, rivals);
  }

  @Test
  void ownSeedVerifies() {
    assertThat(DXTER.generate("" + Fixtures.sample("mixed.dxt")).verify()).matches(Verdict::passed);
  }

  /** The rule also has an instance for fusion alone, whose demand must not reach this one. */
  @Test
  void gemmScalesWithItsFirstUpdate() {
    Implementation best = DXTER.generate("gemm-nn");
    assertThat(best.derivation()).extracting(Step::rule).contains("scale-with-first-block");
  }

  @Test
  void onlyProductsThatAreEachOthersImageBecomeOne() {
    Dxter dxter = DXTER.size(64).threads(1);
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
    Implementation best = DXTER.size(3000).generate("spd-inv-l");
    assertThat(best.derivation()).extracting(Step::rule).contains("fuse");
    assertThat(best.verify()).matches(Verdict::passed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gemm-nn", "trmm-rln", "chol-l"})
  void pruningLosesNothingOnThreads(String seed) {
    assertThat(DXTER.generate(seed).cost())
        .isCloseTo(DXTER.locallyBest(Integer.MAX_VALUE).generate(seed).cost(), within(1e-3));
  }

  @Test
  void orderOfAChainFollowsTheSizes() {
    Seed chain =
        Seed.parse(
            "operation f(A: matrix[m, k], B: matrix[k, p], E: matrix[p, n], C: matrix[m, n]) { C :="
                + " A * B * E }");
    Dxter dxter = DXTER.size(1000);
    assertThat(dxter.size("m", 10).generate(chain).code())
        .contains("dxt_temporary(A.type, A.rows, B.columns");
    assertThat(dxter.size("n", 10).generate(chain).code())
        .contains("dxt_temporary(A.type, A.columns, E.columns");
  }

  @Test
  void diagonalIsAppliedInPacking() {
    assertThat(DXTER.generate("weighted-gram").code())
        .contains("dxt_pack_scaled_columns")
        .doesNotContain("dxt_temporary");
  }

  @Test
  void sharedOperandIsPackedOnce() {
    assertThat(
            DXTER
                .generate("shared-products")
                .code()
                .lines()
                .filter(line -> line.contains("dxt_pack_rows")))
        .as("in the first block, and in the later ones")
        .hasSize(2);
  }
}
