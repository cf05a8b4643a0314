package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Step;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The search arrives where chapter 5 of Marker's dissertation does. */
class DissertationTest {
  private static final Dxter LARGE = Dxter.forTarget("elemental").size(80_000).grid(40, 40);

  private static List<String> body(Implementation implementation) {
    return implementation
        .code()
        .lines()
        .dropWhile(line -> !line.contains("for (Int"))
        .map(String::strip)
        .filter(line -> line.endsWith(";") && !line.matches("(auto|const) .*|.*\\.AlignWith.*"))
        .toList();
  }

  private static List<String> rules(Implementation implementation) {
    return implementation.derivation().stream().map(Step::rule).toList();
  }

  /** Figure 5.9, with the lines that gather L10 and L11 left open. */
  private static List<String> figure(String gatherL10, String gemm, String... gatherL11) {
    List<String> lines = new ArrayList<>(List.of("B1_MC_STAR = B1;", gatherL10, gemm));
    lines.addAll(List.of(gatherL11));
    lines.add("B1_VC_STAR = B1_MC_STAR;");
    lines.add("LocalTrmm(RIGHT, LOWER, NORMAL, diag, alpha, L11_STAR_STAR, B1_VC_STAR);");
    lines.add("B1 = B1_VC_STAR;");
    return lines;
  }

  private static final String GATHER = "L10_STAR_MR = L10;";
  private static final String GEMM =
      "LocalGemm(NORMAL, NORMAL, alpha, B1_MC_STAR, L10_STAR_MR, T(1), B0);";
  private static final String[] TWO_GATHERS = {
    "L11_STAR_MR = L11;", "L11_STAR_STAR = L11_STAR_MR;"
  };

  @Test
  void withoutTranspositionsTrmmIsFigure59ButForOneCheaperGather(@TempDir Path folder)
      throws IOException {
    Implementation best = LARGE.without("transposing-*").generate("trmm-rln");
    assertThat(body(best)).isEqualTo(figure(GATHER, GEMM, TWO_GATHERS));

    // With only the figure's own moves, at the same prices, the search gives the figure.
    Path moves =
        Files.writeString(
            folder.resolve("moves.dxt"),
            """
            conversion few-gathers(X: any[m, n] [MC,MR] plain) -> X with coarse
              for (coarse, group) in ([MC,*], row), ([*,MR], column), ([*,*], grid)
              means fetch(group, X)
              cost copy(words(m, n, [MC,MR]), 1) + allgather(words(m, n, coarse), group)
                 + copy(words(m, n, coarse), step(coarse, [MC,MR]))
              code "$result = $X;"
            """);
    Implementation printed =
        LARGE.without("transposing-*").without("gather").knowledge(moves).generate("trmm-rln");
    assertThat(body(printed)).isEqualTo(figure(GATHER, GEMM, "L11_STAR_STAR = L11;"));
    assertThat(best.cost()).isLessThan(printed.cost()).isGreaterThan(0.999 * printed.cost());
  }

  @Test
  void withTranspositionsL10TravelsTransposed() {
    Implementation best = LARGE.generate("trmm-rln");
    assertThat(body(best))
        .isEqualTo(
            figure(
                "Transpose(L10, L10Trans_MR_STAR);",
                "LocalGemm(NORMAL, TRANSPOSE, alpha, B1_MC_STAR, L10Trans_MR_STAR, T(1), B0);",
                TWO_GATHERS));
    assertThat(best.cost()).isLessThan(LARGE.without("transposing-*").generate("trmm-rln").cost());
  }

  @Test
  void shortStridesDoNotPayForTransposing() {
    assertThat(rules(LARGE.grid(4, 4).generate("trmm-rln"))).doesNotContain("transposing-gather");
  }

  @Test
  void choleskyIsVariant3() {
    assertThat(rules(LARGE.generate("chol-l"))).startsWith("chol-var3");
  }

  @ParameterizedTest
  @CsvSource({
    "n, gemm-by-columns, gemm-stationary-a",
    "m, gemm-by-rows, gemm-stationary-b",
    "k, gemm-by-depth, gemm-stationary-c"
  })
  void gemmKeepsItsLargestOperandStill(String small, String algorithm, String scheme) {
    for (int size : List.of(500, 5_000, 20_000)) {
      assertThat(rules(LARGE.size(small, size).generate("gemm-nn")))
          .contains(algorithm)
          .anyMatch(rule -> rule.startsWith(scheme));
    }
  }
}
