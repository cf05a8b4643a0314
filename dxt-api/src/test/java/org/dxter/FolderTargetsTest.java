package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The targets that are text alone: cblas, cublas, and a folder of the user's. */
class FolderTargetsTest {
  private static final Path STAND_IN =
      Fixtures.CHECKOUT.resolve("dxt-c/src/test/resources/lift/device");

  private static final String SEEDS =
      """
      chol-u triinv-l trtrmm-u spd-inv-l two-sided-trmm-l two-sided-trsm-u lu-nopiv gemm-ct hemm-ru \
      symm-ll syrk-ut herk-lc syr2k-ln her2k-uc trmm-luc trsm-rlt spd-solve normal-equations \
      kalman-update weighted-gram vectors sums\
      """;

  private static final String PROGRAMS =
      """
      operation vectors(alpha: scalar, A: matrix[m, n], X: matrix[m, 1], T: triangular[n, n] upper,
          Y: matrix[n, 1]) {
        Y := alpha * A' * X + 2 * Y
        Y := inv(T) * Y
      }
      operation sums(alpha: scalar, A: matrix[n, n], H: hermitian[n, n] upper, D: diagonal[n],
          L: triangular[n, n] lower, C: matrix[n, n]) {
        C := alpha * C + A' + 3 * H + D - L
        C := C * D
      }
      """;

  /** An operation that no target knows, with an algorithm by halves and one by blocks. */
  private static final String OWN =
      """
      interface add(alpha: scalar, X: matrix[m, n], Y: matrix[m, n])
        means Y := Y + alpha * X

      refinement add-by-columns:
          Y := add(alpha, X, Y)
       => sweep Y left, X left { Y1 := Y1 + alpha * X1 }

      operation own(alpha: scalar, X: matrix[m, n], Y: matrix[m, n]) { Y := add(alpha, X, Y) }

      phase mapping { use recursive-chol from whole by NB }
      """;

  @TempDir Path folder;

  private Dxter standIn() {
    Fixtures.write(
        folder,
        "stand-in.dxt",
        """
        extends cublas
        spelling native_flags code "-Werror -I%s -llapacke -lopenblas -lm"
        """
            .formatted(STAND_IN));
    return Dxter.forTarget(folder);
  }

  private static Dxter cblas() {
    return Dxter.forTarget("cblas")
        .knowledge("strict.dxt", "spelling native_flags code \"-Werror -llapacke -lopenblas -lm\"");
  }

  private static void requireRight(List<Implementation> all) {
    assertThat(all).allSatisfy(each -> assertThat(each.verify()).matches(Verdict::passed));
    Checks.assertRightNatively(all);
  }

  @ParameterizedTest
  @CsvSource({"cblas, s", "cblas, z", "cublas, d", "cublas, z"})
  void codeIsRightInTheJvmAndNatively(String target, char type) {
    boolean host = target.equals("cblas");
    Dxter dxter = (host ? cblas() : standIn()).type(type).block(12).knowledge("own.dxt", PROGRAMS);
    requireRight(
        dxter.generateAll((SEEDS + (host ? " lu-any sylvester ldl-l qr" : "")).split(" ")));
  }

  @Test
  void proceduresAndUnblockedRoutinesAreFunctions() {
    Dxter dxter = cblas().type('c').block(12).knowledge("own.dxt", OWN).without("chol-var*");
    Implementation own = dxter.without("to-axp*").generate("own");
    Implementation chol =
        dxter
            .without("to-potrf")
            .knowledge("small.dxt", "refinement to-small: chol(A) when n <= NB => Potrf(A)")
            .generate("chol-l");
    assertThat(own.code()).contains("static void dxter_own_add_unblocked(");
    assertThat(chol.code()).contains("static int dxter_chol_l_recursive_chol(");
    requireRight(List.of(own, chol));
  }

  @Test
  void recursionOnARectangleEndsAtEitherSide() {
    String text =
        """
        interface twice(A: matrix[m, n]) means { A := 2 * A }
        refinement twice-by-halves:
            A := twice(A)
         => halve A diagonal {
              [A11; A21] := twice([A11; A21])
              A12 := 2 * A12
              A22 := twice(A22)
            }
        refinement twice-thin: A := twice(A) when m <= NB or n <= NB => A := 2 * A
        phase mapping { use twice-by-halves, twice-thin from whole by NB }
        operation own(A: matrix[m, n]) { A := twice(A) }
        """;
    Implementation own = cblas().block(12).knowledge("own.dxt", text).generate("own");
    assertThat(own.code()).contains("static int dxter_own_twice_by_halves(");
    requireRight(List.of(own));
  }

  @Test
  void realCodeLeavesOutWhatOnlyComplexDataNeeds() {
    String text =
        """
        interface fold(A: matrix[m, 1])
          means {
            sweep A down by 1 {
              if imag(A1) != 0 and A1 > 0 { A1 := A1 / 7 } else { A1 := number(conj(A1)) }
              if A1 > 1 or imag(A1) != 0 { A1 := A1 / 3 }
            }
          }
        operation folds(A: matrix[m, 1]) { A := fold(A) }
        """;
    Implementation real = cblas().knowledge("own.dxt", text).generate("folds");
    assertThat(real.code()).containsIgnoringWhitespaces("i++) { if (A[i] > 1) { A[i] /= 3; } } }");
    Implementation complex = cblas().type('z').knowledge("own.dxt", text).generate("folds");
    assertThat(complex.code()).contains("/= 7", "!= 0");
    requireRight(List.of(real));
    requireRight(List.of(complex));
  }

  @Test
  void wrongSpellingFailsNatively() {
    Implementation wrong =
        cblas().knowledge("wrong.dxt", "spelling uplo(A) code \"CblasUpper\"").generate("herk-ln");
    assertThat(Tools.orSkip(wrong::verifyNative)).isNotEmpty().noneMatch(Verdict::passed);
  }

  @Test
  void headersTellInputsFromOutputs() {
    assertThat(Dxter.forTarget("cblas").generate("trsm-lln").header())
        .containsPattern("L +input ")
        .containsPattern("B +written ")
        .containsIgnoringWhitespaces(
            "int dxter_trsm_lln(bool unit, int m, int n, double alpha, const double *L, int ldL,"
                + " double *B, int ldB);");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "spelling layout code \"$layout\"           | bad.dxt:1: the spelling of layout never ends",
        "spelling layout code \"$nothing\"          | bad.dxt:1: unknown placeholder $nothing",
        "spelling layout code \"$least(1)\"         | bad.dxt:1: $least takes 2 arguments",
        "spelling layout code \"$least(1, 2\"       | bad.dxt:1: a placeholder's bracket is not",
        "spelling function code \"{}\"              | bad.dxt:1: function needs $body once",
        "extends cublas                             | bad.dxt:1: only a target extends cublas"
      })
  void badTextIsRefusedAtItsPlace(String text, String message) {
    assertThatThrownBy(() -> cblas().knowledge("bad.dxt", text).generate("gemm-nn").code())
        .hasMessageContaining(message);
  }

  @Test
  void newKeywordsAreStillNames() {
    String text = "operation extends(spelling: scalar, A: matrix[m, n]) { A := spelling * A }";
    assertThat(cblas().knowledge("own.dxt", text).generate("extends").code())
        .contains("double spelling");
  }
}
