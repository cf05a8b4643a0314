package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dxter.Dxter;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void itsOwnRulesHold() {
    Path rules = Cli.CHECKOUT.resolve("dxt-blis/src/main/resources/blis/bounded.dxt");
    assertThat(Dxter.forTarget("blis").knowledge(rules).check("bounded-*", "reduce-by-*"))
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
                """);
    assertThatThrownBy(() -> dxter.regenerate(folder, "syrk-ln"))
        .hasMessageContaining("gemmt-by-nothing");
  }
}
