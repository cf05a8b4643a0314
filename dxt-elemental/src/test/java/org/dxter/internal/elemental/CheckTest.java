package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of this target hold, and mistakes in them are caught. */
class CheckTest {
  private static final Dxter DXTER = Dxter.forTarget("elemental");

  @Test
  void everyInstanceOfEveryRuleHolds() {
    Checks.assertEveryRuleHolds(DXTER);
  }

  @Test
  void rulesOfTheRuntimesRecursionsHold() {
    Dxter local = Dxter.forTarget(Fixtures.CHECKOUT.resolve("knowledge-bases/local")).type('z');
    assertThat(local.check("*-by-halves*", "*-piece"))
        .hasSizeGreaterThan(20)
        .allMatch(Verdict::passed);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chol-wrong-block   | dla/chol.dxt | refinement chol-var3 | A21 * A21' | A20 * A20' | should be
          wrong-distribution | elemental/parallelizations.dxt | refinement gemm-stationary-c | A[MC,*] | A[MR,*] | LocalGemm needs
          missing-sum        | elemental/parallelizations.dxt | refinement gemm-stationary-a | Contract(LocalProduct(alpha, A, B[V,*])) | LocalProduct(alpha, A, B[V,*]) | NaN
          sum-of-copies      | elemental/parallelizations.dxt | refinement gemmt-inner-product | inner_deals | (MC, grid, [MC,MR]) | should be
          chol-stale-panel   | elemental/look-ahead.dxt | refinement chol-look-ahead-lower | Q := Send(A2221[VC,*], A2222, Q) | Q := Send(X2, A2222, Q) | should be
          wrong-group        | elemental/redistributions.dxt | conversion permute | fetch(grid | fetch(row | NaN
          """)
  void plantedMistakeIsCaughtByName(
      String name, String file, String rule, String from, String to, String cause) {
    Checks.assertMistakeIsCaught(DXTER, name, file, rule, from, to, cause);
  }

  @Test
  void verifyCatchesAWrongRuleThatWins() {
    Checks.assertWrongWinnerIsCaught(DXTER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          flops(n * n * n / 3) | A is lower                | ''
          flops(n * n)         | A is lower                | rule mine costs 0% of the flop count of chol
          flops(n * n * n / 3) | not n <= nb               | rule mine never fires
          """)
  void warnsOfARuleThatIsTooCheapOrIdle(String cost, String condition, String warning) {
    String text =
        """
        primitive Mine(A: hermitian[n, n] [*,*] plain) means A := chol(A) cost %s code "Mine($A);"
        refinement mine: A := chol(A) @distributed when home(A) and %s
         => A := Mine(A[*,*])[MC,MR]
        """
            .formatted(cost, condition);
    Dxter dxter = DXTER.knowledge("r.dxt", text);
    assertThat(dxter.check("mine")).isNotEmpty().allMatch(Verdict::passed);
    String warnings = String.join("\n", dxter.warnings("mine"));
    assertThat(warnings.isEmpty()).as(warnings).isEqualTo(warning.isEmpty());
    assertThat(warnings).contains(warning);
  }

  @Test
  void verifyCatchesAMissingAlignment() {
    String text =
        Fixtures.mutant(
                "elemental/primitives.dxt", "primitive LocalGemm", "Loose", "aligned A, B, C", "")
            + Fixtures.mutant(
                "elemental/parallelizations.dxt",
                "refinement gemm-stationary-c",
                "loose",
                "LocalGemm",
                "Loose");
    Implementation loose =
        DXTER.without("gemm-stationary-*").knowledge("r.dxt", text).generate("gemm-nn");
    assertThatThrownBy(loose::code).hasMessageContainingAll("no code", "do not belong together");
    assertThat(loose.verify().passed()).isFalse();
    assertThat(loose.verify().detail()).contains("do not belong together");
  }
}
