package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps that a body decides, two sizes at once, trapezoids, and several fresh results. */
class StepsTest {
  private static final String RULES = Fixtures.read(Fixtures.sample("steps.dxt"));

  private static Dxter with(String rules) {
    return Dxter.forTarget("cblas")
        .knowledge("own.dxt", rules)
        .knowledge(Fixtures.sample("steps-cblas.dxt"));
  }

  private static Dxter with(String right, String wrong) {
    assertThat(RULES).containsOnlyOnce(right);
    return with(RULES.replace(right, wrong));
  }

  @Test
  void rulesHoldAndTheirCodeIsRight() {
    assertThat(with(RULES).check("own-*", "twice", "quasi_solve*"))
        .hasSizeGreaterThan(7)
        .allMatch(Verdict::passed);
    Implementation steps = with(RULES).generate("steps");
    assertThat(steps.code()).contains("// W := tril(A11) * W").contains(" <= few) {");
    assertThat(steps.verify()).matches(Verdict::passed);
    assertThat(Tools.orSkip(steps::verifyNative)).isNotEmpty().allMatch(Verdict::passed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "own-by-halves | B12 := B12 - T1121 * B11 | '' | should be",
        "quasi_solve | s := 2 | s := 1 | does not hold",
        "own-both-ways | C11 := C11 - A12 * C21 | '' | should be",
        "own-both-ways | B diagonal, C right | B diagonal_up, C left | should be",
        "own-trapezoid-by-panels | C2 := C2 + X | C2 := C2 - X | should be",
        "own-trapezoid-by-panels | C2 := C2 + V21 * B1 | C2 := C2 - V21 * B1 | should be",
        "own-trapezoid-by-panels | C2 := C2 + V21 * B1 | C1 := C1 + V12 * B2 | is not stored",
        "own-triple | X up by 3 at 1 | X up by 3 at 2 | should be",
        "own-twice | Y := Y + X | X := X + Y | should be",
        "twice | Y := 2 * Y | Y := 3 * Y | does not hold",
        "own-triple | X, Y := twice(A)\\n    C | C, Y := twice(A) X := copy(A) C | needs a new name"
      })
  void plantedFaultIsCaught(String rule, String right, String wrong, String cause) {
    assertThat(with(right.translateEscapes(), wrong).check(rule))
        .anySatisfy(verdict -> assertThat(verdict.detail()).contains("own.dxt:").contains(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "s := s / 2 + 1 | '' | a scalar that the body assigns",
        "peel T11 diagonal, T21 | sweep T11 diagonal, T21 | only a peel without a mode goes by a"
            + " scalar",
        "sweep A diagonal_up, C up | peel A diagonal, C down | only a sweep takes a second size",
        "sweep C down by 1 at r | peel C down by 1 at r | only a sweep through one size",
        "by 1 at r | by 1 at C | takes a scalar or a number",
        "by 1 at r | by 1 at q | unbound name q",
        "means C := C + 3 * A | also reversed means C := C + 3 * A | is for an interface",
        "rows(V21) <= few | rows(V21) == few | whether a size is within a block size",
        "X := V21 * B1 | X := X + V21 * B1 | unbound name X",
        "-> X: matrix[m, n], Y | -> A: matrix[m, n], Y | need names of their own",
        "L: triangular[m, m] lower, U | L: triangular[m, k] lower, U | shapes do not conform"
      })
  void mistakeIsRefusedWithItsPlace(String right, String wrong, String cause) {
    assertThatThrownBy(() -> with(right, wrong).generate("steps"))
        .hasMessageContaining("own.dxt:")
        .hasMessageContaining(cause);
  }
}
