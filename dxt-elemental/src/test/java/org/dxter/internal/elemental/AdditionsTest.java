package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Source;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rules count as added, and how far their checks reach. */
class AdditionsTest {
  /** A Cholesky factorization that is right only up to so many blocks. */
  private static String peeling(int blocks) {
    StringBuilder text =
        new StringBuilder("refinement chol-short: A := chol(A) when A is lower =>\n");
    String rest = "A";
    for (int block = 0; block < blocks; block++, rest += "22") {
      text.append(
          """
          peel X diagonal { X11 := chol(X11)  X21 := X21 * inv(tril(X11))'  X22 := X22 - tril(X21 * X21')
          """
              .replace("X", rest));
    }
    return text + "}".repeat(blocks);
  }

  private static List<Generated> winners(String text, String... seeds) {
    Settings settings = Settings.DEFAULT.knowledge(new Source("mine", text));
    return new Generator(new Elemental(), settings, List.of(seeds))
        .generateAll(Search.Progress.SILENT);
  }

  static Stream<Arguments> changes() {
    return Stream.of(
        arguments("parameter latency = 90_000", List.of()),
        arguments(
            "define home(X) = X is plain and X is [MC,MR]",
            List.of("gemm-stationary-c", "scale-locally")),
        arguments(
            "phase parallelize { use scale-locally from distributed when r > 1 }",
            List.of("scale-locally")),
        arguments(
            Fixtures.mutant(
                "elemental/primitives.dxt",
                "primitive LocalGemm",
                "LocalGemm",
                "C := beta * C + alpha * A * B",
                "C := alpha * A * B + beta * C"),
            List.of("gemm-stationary-c")),
        arguments(
            Fixtures.mutant(
                "elemental/redistributions.dxt", "conversion gather", "gather", "$X;", "$X ;"),
            List.of("gather")));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void builtInRuleCountsAsAddedIfWhatItRestsOnHasChanged(String text, List<String> rules) {
    Generated winner = winners(text, "gemm-nn").get(0);
    assertThat(winner.additions().used(winner.result().best())).isEqualTo(rules);
  }

  @Test
  void winnerIsVerifiedThoughItsAddedRulesHold() {
    String text =
        """
        define home(X) = X is plain and X is [MC,MR]
        operation twice(A: matrix[n, n]) { A := 2 * A }
        operation thrice(A: matrix[n, n]) { A := 3 * A }
        """;
    List<Generated> both = winners(text, "twice", "thrice");
    assertThatThrownBy(both.get(0).with(both.get(1).result().best())::checked)
        .hasMessageContaining("its winner fails its check")
        .hasMessageNotContaining("rule");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 9})
  void checkReachesEveryBlockOfARule(int blocks) {
    assertThat(Dxter.forTarget("elemental").knowledge("short", peeling(blocks)).check("chol-short"))
        .isNotEmpty()
        .allMatch(
            verdict ->
                verdict.detail().endsWith("A %1$dx%1$d in blocks of 1".formatted(blocks + 1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | n == 1                        | sweep C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | n == 1                        | sweep C down, A down { C1 := beta * C1 + A1 * B }
          true  | m == 1 and n == 1 and k == 1  | sweep C down, A down { C1 := beta * C1 + alpha * A1 * B }
          true  | m <= nb                       | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | n <= nb                       | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | m <= nb or rare(A, n, k)      | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | m <= nb or r < 4              | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          true  | r < 4 and complex == 1        | sweep C down, A down { C1 := beta * C1 + alpha * A1 * B }
          """)
  void checkReachesEveryCondition(boolean right, String condition, String body) {
    String text =
        """
        define rare(X, p, q) = p == 1 and q == 1 and X is transposed
        # rare
        refinement gemm-by-mine: C := beta * C + alpha * A * B when %s => %s
        """
            .formatted(condition, body);
    assertThat(Dxter.forTarget("elemental").knowledge("mine", text).check("gemm-by-mine"))
        .isNotEmpty()
        .allMatch(
            verdict -> verdict.passed() == right && !verdict.detail().contains("no operands"));
  }
}
