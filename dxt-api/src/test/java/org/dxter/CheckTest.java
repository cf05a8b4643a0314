package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The checker, on the targets that are text alone. */
class CheckTest {
  @ParameterizedTest
  @ValueSource(strings = {"c", "cblas", "cublas"})
  void everyInstanceOfEveryRuleHolds(String target) {
    Checks.assertEveryRuleHolds(Dxter.forTarget(target));
  }

  @Test
  void verifyCatchesAWrongRuleThatWins() {
    Checks.assertWrongWinnerIsCaught(Dxter.forTarget("cublas"));
  }

  @Test
  void failureComesWithItsSmallestCase() {
    assertThat(
            Dxter.forTarget("cblas").knowledge("bad", Fixtures.wrongCholesky()).check("chol-bad"))
        .isNotEmpty()
        .allMatch(verdict -> verdict.detail().endsWith("with real A 2x2 in blocks of 1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "sylvester | sylv-by-rows | C0 - A01 | C0 + A01",
        "sylvester | sylv-entry | A + B | A + conj(B)",
        "sylvester | lyap-by-panels | A11' | transpose(A11)",
        "ldl | ldl-by-panels | A21 * W' | A21 * A21'",
        "ldl | ldl-by-entries | A211 / real(A11) | A211 / abs(A11)",
        "qr | qr-by-panels | triu(T)' * W | triu(T) * W",
      })
  void faultInAnOperationThatNoTargetKnowsIsCaught(
      String file, String rule, String right, String wrong) {
    String mutant =
        Fixtures.mutant("dla/" + file + ".dxt", "refinement " + rule, "mutant", right, wrong);
    assertThat(Dxter.forTarget("cblas").knowledge("own.dxt", mutant).check("mutant"))
        .isNotEmpty()
        .noneMatch(Verdict::passed);
  }

  @Test
  void kindWithoutSampleDataIsNamed() {
    String text =
        """
        kind vector[n]
        interface twice(X: vector[n]) means X := X + X
        simplifier wrong: X := twice(X) => X
        """;
    assertThat(Dxter.forTarget("cblas").knowledge("own", text).check("wrong"))
        .singleElement()
        .matches(verdict -> verdict.detail().contains("no data of kind vector"));
  }
}
