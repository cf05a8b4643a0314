package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.numeric.Verification;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a seed assumes of the Hermitian matrices that it inverts or factors. */
class DefinitenessTest {
  private static Seed seed(String name, String statements) {
    return Seed.parse(
        "operation %s(a: scalar real, A: hermitian[n, n], H: hermitian[n, n], B: matrix[n, n], L: triangular[n, n], Y: matrix[n, k]) { %s }"
            .formatted(name, statements));
  }

  private static Implementation generate(String statements) {
    return Dxter.forTarget("cblas").generate(seed("f", statements));
  }

  /** A matrix with an exclamation mark is taken to be negative. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Y := inv(-A) * Y                                        | A
          A := inv(-A)                                            | A
          Y := inv(-2 * a * A - H) * Y                            | !-2 * a * A - H
          Y := inv(-B * inv(A) * B') * Y                          | A; !-B * inv(A) * B'
          S := -B * inv(A) * B'; Y := inv(S) * Y                  | A; !S
          S := -A; Y := inv(B * inv(S) * B') * Y                  | !S; !B * inv(S) * B'
          S := -A; Y := inv(-S) * Y                               | -S
          S: hermitian[n, n] := -B * B'; Y := inv(S) * Y          | !S
          A := -A; Y := inv(A) * Y                                | !A
          H := -B * B'; H := A - H; Y := inv(H) * Y               | H
          b := -a; Y := inv(b * A) * Y                            | !b * A
          Y := inv(-L) * Y                                        | ``
          Y := inv(A - H) * Y                                     | ``
          for i in 1..2 { Y := inv(A) * Y; A := -A }              | ``
          A := -A; for i in 1..2 { Y := inv(A) * Y; A := 2 * A }  | ``
          A := chol(A)                                            | A
          """)
  void visibleSignIsTakenOutAndTheHeaderSaysWhatIsAssumed(String statements, String assumed) {
    Implementation winner = generate(statements);
    assertThat(winner.verify())
        .matches(verdict -> verdict.passed() && verdict.detail().endsWith("cases"));
    assertThat(winner.code().lines().filter(line -> line.startsWith("// It assumes")))
        .containsExactlyElementsOf(
            Splitter.on("; ")
                .omitEmptyStrings()
                .splitToStream(assumed)
                .map(
                    each ->
                        each.startsWith("!")
                            ? each.substring(1) + " is negative"
                            : each + " is positive")
                .map("// It assumes that %s definite."::formatted)
                .toList());
  }

  @Test
  void verifyFindsDataThatKeepsTheAssumption() {
    Verdict verdict = generate("L := chol(A - H)").verify();
    assertThat(verdict.passed()).isTrue();
    assertThat(verdict.detail()).contains("scaled so that A - H is positive definite");
  }

  @Test
  void brokenAssumptionIsNotBlamedOnTheWinner() {
    Verdict verdict = generate("L := chol(A - 2 * A)").verify();
    assertThat(verdict.passed()).isFalse();
    assertThat(verdict.detail())
        .contains("assumes that A - 2 * A is positive definite", "not tested")
        .doesNotContain("NaN");
  }

  @Test
  void wrongWinnerIsNotBlamedOnTheAssumption() {
    Generator generator =
        new Generator(
            FolderTarget.named("cblas"),
            Settings.DEFAULT.knowledge(
                new Source(
                    "f",
                    seed("f", "Y := inv(A - H) * Y").text()
                        + seed("g", "Y := inv(H - A) * Y").text())),
            List.of("f", "g"));
    List<Generated> both = generator.generateAll(Search.Progress.SILENT);
    assertThat(both.get(0).with(both.get(1).result().best()).verify().outcome())
        .isEqualTo(Verification.Outcome.WRONG);
  }
}
