package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules that branch, recurse, join blocks and sweep rectangles are checked. */
class ControlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "alpha / 2 | alpha / 3 | should be",
        "Y12 + alpha * X12 | Y12 - alpha * X12 | should be",
        "abs(alpha) > 2 | abs(alpha) > 1e9 | no sample data makes 'abs(alpha) > 1000000000' true",
        "[Y11; Y21] + alpha * [X11; X21] | [Y11; Y21] + alpha * [X01; X11] | shapes do not conform",
        "[X11; X21] | [X11; X22] | X22 does not lie directly below X11",
        "[X11; X21] | [X21; X11] | only neighbouring blocks can be joined",
        "abs(alpha) > 2 | abs(Y11) > 2 | arithmetic takes scalars and 1 x 1 blocks, but Y11 is",
        "Y diagonal, X diagonal | Y diagonal_up, X diagonal | both forward and backward"
      })
  void plantedFaultIsCaught(String right, String wrong, String cause) {
    String hooks = Fixtures.read(Fixtures.sample("hooks.dxt"));
    assertThat(hooks).contains(right);
    String text =
        hooks.replace(right, wrong) + "phase mapping { use add-by-hooks from whole by NB }";
    assertThat(Dxter.forTarget("cblas").knowledge("own.dxt", text).check("add-by-hooks"))
        .isNotEmpty()
        .allSatisfy(verdict -> assertThat(verdict.detail()).contains("own.dxt:").contains(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"A22 := chol(A22) | ''", "A22 - tril | A22 + tril"})
  void plantedFaultInARecursionIsCaught(String right, String wrong) {
    String rule =
        Fixtures.mutant("dla/chol.dxt", "refinement recursive-chol", "chol-mutant", right, wrong);
    assertThat(Dxter.forTarget("cblas").knowledge("own.dxt", rule).check("chol-mutant"))
        .isNotEmpty()
        .noneMatch(Verdict::passed);
  }

  @Test
  void newKeywordsAreStillNames() {
    String text =
        """
        parameter halve = 2
        define safeguard(draws) = if(draws > halve, draws, 1)
        interface ensures(else: scalar, A: matrix[m, n]) means A := else * A cost safeguard(m)
        refinement if-else: A := ensures(else, A) @whole => A := else * A
        operation draws(if: scalar, A: matrix[m, n]) { A := ensures(if, A) }
        """;
    assertThat(Dxter.forTarget("cblas").knowledge("own.dxt", text).generate("draws").verify())
        .matches(Verdict::passed);
  }
}
