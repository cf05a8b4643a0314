package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dxter.Dxter;
import org.dxter.Verdict;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The code that a routine of the threaded library falls back on when memory is short. */
class BoundedWinnerTest {
  private static final String MARK = "in bounded workspace";

  @TempDir Path folder;

  @Test
  void noneOfItsBuffersGrowsWithTheMatrices() throws IOException {
    Dxter.forTarget("blis").regenerate(folder, "syrk-ln", "weighted-gram");
    String code = Files.readString(folder.resolve("src/dxter_syrk_ln.c"));
    assertThat(code).containsSubsequence("DXT_WHOLE", MARK, "== DXT_NO_MEMORY) return");
    assertThat(code.substring(code.indexOf(MARK))).doesNotContain("DXT_WHOLE");
    assertThat(folder.resolve("src/dxter_weighted_gram.c")).content().doesNotContain(MARK);
  }

  @Test
  void operationThatTheTargetDoesNotKnowNeedsNoWorkspace() {
    Dxter.forTarget("blis").regenerate(folder, "ldl-l");
    String code = Fixtures.read(folder.resolve("src/dxter_ldl_l.c"));
    assertThat(code.substring(code.indexOf(MARK)))
        .contains("_unblocked(A)")
        .doesNotContain("dxt_buffer");
  }

  @Test
  void itsOwnRulesHold() {
    Path rules = Fixtures.CHECKOUT.resolve("dxt-blis/src/main/resources/blis/bounded.dxt");
    assertThat(
            Dxter.forTarget("blis")
                .knowledge(rules)
                .check("bounded-*", "reduce-by-*", "over-lower-*", "reflect-by-*"))
        .isNotEmpty()
        .allMatch(Verdict::passed);
  }

  @Test
  void wrongRuleThatOnlyItUsesIsRefused() {
    Dxter dxter =
        Dxter.forTarget("blis")
            .knowledge(
                "mine",
                """
                refinement gemmt-by-nothing:
                    C := beta * C + alpha * tril(A * B)   when per_thread > 1_000_000_000
                 => C := beta * C
                operation gram(A: matrix[n, k], C: hermitian[n, n]) { C := A * A' }
                """);
    assertThatThrownBy(() -> dxter.regenerate(folder, "gram"))
        .hasMessageContaining("gemmt-by-nothing");
  }

  @ParameterizedTest
  @CsvSource({"gemm-nn, pack-both", "lu, lu-var5"})
  void builtInSeedKeepsItWithoutARuleThatItNeeds(String seed, String rule) throws IOException {
    Dxter.forTarget("blis").without(rule).regenerate(folder, seed);
    String code = Files.readString(folder.resolve("src/dxter_" + seed.replace('-', '_') + ".c"));
    assertThat(code).containsSubsequence(MARK, rule, "== DXT_NO_MEMORY) return");
    assertThat(code.substring(0, code.indexOf(MARK))).doesNotContain(rule);
  }

  @Test
  void seedThatTakesABuiltInNameGetsItsOwn() throws IOException {
    Dxter.forTarget("blis")
        .knowledge("seeds/gemm.dxt", "operation gemm-nn(A: matrix[n, n]) { A := 2 * A }")
        .regenerate(folder, "gemm-nn");
    assertThat(folder.resolve("src/dxter_gemm_nn.c"))
        .content()
        .contains(MARK)
        .doesNotContain("beta");
  }
}
