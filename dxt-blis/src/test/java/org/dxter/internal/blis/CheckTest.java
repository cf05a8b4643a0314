package org.dxter.internal.blis;

import org.dxter.Dxter;
import org.dxter.testing.Checks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of this target hold, and mistakes in them are caught. */
class CheckTest {
  private static final Dxter DXTER = Dxter.forTarget("blis");

  @Test
  void everyInstanceOfEveryRuleHolds() {
    Checks.assertEveryRuleHolds(DXTER);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chol-wrong-sign    | dla/chol.dxt | refinement chol-var3 | A22 - tril | A22 + tril | should be
          trmm-var-order     | dla/triangular.dxt | refinement trmm-var1 | B0 + alpha * B1 | B0 + B1 | should be
          left-unpacked      | blis/packing.dxt | refinement macrokernel | PackRows(A) | A | row_panels
          """)
  void plantedMistakeIsCaughtByName(
      String name, String file, String rule, String from, String to, String cause) {
    Checks.assertMistakeIsCaught(DXTER, name, file, rule, from, to, cause);
  }

  @Test
  void verifyCatchesAWrongRuleThatWins() {
    Checks.assertWrongWinnerIsCaught(DXTER);
  }
}
