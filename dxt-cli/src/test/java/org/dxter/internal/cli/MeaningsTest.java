package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.dxter.Dxter;
import org.dxter.DxterException;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operations that are defined by equations or by a plain algorithm, and their test data. */
class MeaningsTest {
  /** Solves A * X - X * B = C, which needs the eigenvalues of A and B to stay apart. */
  private static final String COMMUTATOR =
      """
      interface comm(A: triangular[m, m] upper non_unit,
          B: triangular[n, n] upper non_unit, C: matrix[m, n])
        ensures A * C - C * B == old(C)
        draws apart { B := -1 * B }
        cost m * n * (m + n)

      refinement comm-upward:
          C := comm(A, B, C)
       => sweep A diagonal_up, C up {
            C1 := comm(A11, B, C1)
            C0 := C0 - A01 * C1
          }

      refinement comm-lazily:
          C := comm(A, B, C)
       => sweep A diagonal_up, C up {
            C1 := C1 - A12 * C2
            C1 := comm(A11, B, C1)
          }

      refinement comm-rightward:
          C := comm(A, B, C)
       => sweep B diagonal, C right {
            C1 := comm(A, B11, C1)
            C2 := C2 + C1 * B12
          }

      refinement comm-scalar:
          C := comm(A, B, C)   when m == 1 and n == 1
       => C := C / (A - B)

      phase algorithms { use comm-* from whole to team by KC }
      """;

  /** Adds the diagonal of a rectangle to a vector, and changes its sign. */
  private static final String FLIP =
      """
      interface flip(A: matrix[m, n], D: matrix[min(m, n), 1], E: matrix[3, m + n])
        means {
          sweep A diagonal, D down by 1 {
            D1 := D1 + A11
            A11 := -1 * A11
          }
          E := 2 * E
        }
        ensures strict(A) == strict(old(A))

      refinement flip-by-ones:
          A, D, E := flip(A, D, E)
       => sweep A diagonal, D down by 1 {
            A11 := -1 * A11
            D1 := D1 - A11
          }
          E := 2 * E

      phase algorithms { use flip-* from whole to team }

      operation flips(A: matrix[m, n], D: matrix[min(m, n), 1], E: matrix[3, m + n]) {
        A, D, E := flip(A, D, E)
      }
      """;

  private static Dxter with(String text, String... changes) {
    String changed = text;
    for (int i = 0; i < changes.length; i += 2) {
      assertThat(changed).contains(changes[i]);
      changed = changed.replace(changes[i], changes[i + 1]);
    }
    return Dxter.forTarget("blis").knowledge("own.dxt", changed);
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
    String circle = "alone { C := comm(A, B, C) }";
    assertThat(failures(with(COMMUTATOR, "C := C / (A - B)", circle), "comm"))
        .singleElement()
        .asString()
        .contains("own.dxt:1", "none of its refinements finishes it with m = 1, n = 1");
  }

  @Test
  void anyAnswerThatSatisfiesTheEquationsIsRight() {
    String roots =
        """
        interface root(A: matrix[1, 1]) ensures A * A == old(A)' * old(A)
        refinement root-plus: A := root(A) => A := abs(A)
        refinement root-minus: A := root(A) => A := -abs(A)
        phase algorithms { use root-* from whole }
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
    assertThat(failures(wrong, "flip*")).anyMatch(each -> each.startsWith("flip: own.dxt:1"));
    assertThatThrownBy(() -> wrong.generate("flips").code()).hasMessageContaining("does not hold");
  }

  @Test
  void seedWithCompoundSizesIsRightInTheJvmAndNatively() {
    Implementation flips = with(FLIP).generate("flips");
    assertThat(flips.verify()).matches(Verdict::passed);
    assertThat(Tools.orSkip(flips::verifyNative)).isNotEmpty().allMatch(Verdict::passed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void seedOfEquationsIsRightInTheJvmAndNatively(String target) {
    String text =
        COMMUTATOR.substring(0, COMMUTATOR.indexOf("phase"))
            + "operation commute(A: triangular[m, m] upper, B: triangular[n, n] upper, C: matrix[m,"
            + " n]) { C := comm(A, B, C) }";
    Implementation commute = Dxter.forTarget(target).knowledge("own.dxt", text).generate("commute");
    assertThat(commute.verify()).matches(Verdict::passed);
    assertThat(Tools.orSkip(commute::verifyNative)).isNotEmpty().allMatch(Verdict::passed);
  }

  @Test
  void ruleForTallMatricesIsPricedToo() {
    assertThat(Dxter.forTarget("elemental").warnings("panel-in-place")).isEmpty();
  }

  @Test
  void drawsShapeTheData() {
    String signs =
        """
        interface magnitude(A: hermitian[1, 1]) means A := 1 * A
          draws usual { }
          draws negative { A := -1 * A }
        refinement magnitude-kept: A := magnitude(A) => A := if(A > 0, A, -abs(A))
        phase algorithms { use magnitude-* from whole }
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
