package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operations that are defined by equations or by a plain algorithm, and their test data. */
class MeaningsTest {
  private static final String COMMUTATOR =
      Fixtures.read(Fixtures.sample("commutator.dxt"))
          + "phase mapping { use comm-* from whole by NB }";
  private static final String FLIP =
      Fixtures.read(Fixtures.sample("flip.dxt")) + "phase mapping { use flip-* from whole }";

  private static Dxter with(String text, String... changes) {
    String changed = text;
    for (int i = 0; i < changes.length; i += 2) {
      assertThat(changed).contains(changes[i]);
      changed = changed.replace(changes[i], changes[i + 1]);
    }
    return Dxter.forTarget("cblas").knowledge("own.dxt", changed);
  }

  private static List<String> failures(Dxter dxter, String rules) {
    return dxter.check(rules).stream()
        .filter(verdict -> !verdict.passed())
        .map(verdict -> verdict.subject() + ": " + verdict.detail())
        .toList();
  }

  @Test
  void equationsAloneCheckAnOperationsRules() {
    assertThat(with(COMMUTATOR).check("comm*")).hasSize(5).allMatch(Verdict::passed);
  }

  @Test
  void wrongRuleIsTheOnlyOneBlamedEvenIfItComesFirst() {
    assertThat(failures(with(COMMUTATOR, "C0 - A01", "C0 + A01"), "comm*"))
        .singleElement()
        .asString()
        .startsWith("comm-upward")
        .contains("A * C - C * B == old(C) does not hold");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(A - conj(B))", "(A - A)"})
  void rulesThatRestOnAWrongBaseCaseNameIt(String divisor) {
    assertThat(failures(with(COMMUTATOR, "(A - B)", divisor), "comm*"))
        .hasSize(5)
        .allMatch(each -> each.startsWith("comm-scalar") || each.contains("rule comm-scalar at"));
  }

  @Test
  void operationThatNoRuleFinishesSaysSo() {
    String circle = "unblocked { C := comm(A, B, C) }";
    assertThat(failures(with(COMMUTATOR, "C := C / (A - B)", circle), "comm"))
        .singleElement()
        .asString()
        .contains("own.dxt:2", "none of its refinements finishes it with m = 1, n = 1");
  }

  @Test
  void anyAnswerThatSatisfiesTheEquationsIsRight() {
    String roots =
        """
        interface root(A: matrix[1, 1]) ensures A * A == old(A)' * old(A)
        refinement root-plus: A := root(A) => A := abs(A)
        refinement root-minus: A := root(A) => A := -abs(A)
        phase mapping { use root-* from whole }
        """;
    assertThat(with(roots).check("root*")).hasSize(3).allMatch(Verdict::passed);
    assertThat(failures(with(roots, "ensures", "means { A := abs(A) } ensures"), "root*"))
        .singleElement()
        .asString()
        .startsWith("root-minus");
  }

  @Test
  void algorithmIsHeldToItsEquations() {
    Dxter wrong = with(FLIP, "strict(A) == strict(old(A))", "diag(A) == diag(old(A))");
    assertThat(failures(wrong, "flip*")).anyMatch(each -> each.startsWith("flip: own.dxt:2"));
    assertThatThrownBy(() -> wrong.generate("flips").code()).hasMessageContaining("does not hold");
  }

  @Test
  void drawsShapeTheData() {
    String signs =
        """
        interface magnitude(A: hermitian[1, 1]) means A := 1 * A
          draws usual { }
          draws negative { A := -1 * A }
        refinement magnitude-kept: A := magnitude(A) => A := if(A > 0, A, -abs(A))
        phase mapping { use magnitude-* from whole }
        """;
    assertThat(failures(with(signs), "magnitude*")).isEmpty();
    assertThat(failures(with(signs, "-abs(A)", "abs(A)"), "magnitude*"))
        .singleElement()
        .asString()
        .contains("should be");
    assertThat(failures(with(signs, "draws negative { A := -1 * A }", ""), "magnitude*"))
        .singleElement()
        .asString()
        .contains("no sample data makes 'A > 0' false");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "interface f(A: matrix[n, n]) ensures A * A | takes one equation",
        "interface f(A: matrix[n, n]) ensures A == A' | must either overwrite operands",
        "interface f(A: matrix[n, n]) means A := A' ensures A == old(A)' | not with a formula",
        "interface f(A: matrix[n, n]) means { A := A + B } | unbound name",
        "primitive F(A: matrix[n, n]) ensures A == old(A) | only an interface"
      })
  void badDefinitionIsRefused(String text, String cause) {
    assertThatThrownBy(() -> with(text).check("f"))
        .isInstanceOf(DxterException.class)
        .hasMessageContainingAll("own.dxt:1", cause);
  }
}
