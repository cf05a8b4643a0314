package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules that branch, recurse, join blocks and sweep rectangles, from their text to native code. */
class ControlTest {
  /**
   * Each target's way to the recursive Cholesky factorization, once the others are switched off.
   */
  private static final Map<String, String> SMALL_BLOCKS =
      Map.of(
          "blis",
          """
          refinement small-chol also mirrored:
              A := chol(A)
           => sweep A diagonal {
                A11 := chol(A11)
                A21 := A21 * inv(tril(A11))'
                A22 := A22 - tril(A21 * A21')
              }
          phase blocking { use small-chol from thread by IB }
          """,
          "elemental",
          "refinement small-chol: A := chol(A) @abstract when n <= nb => A := chol(A)"
              + " @distributed\n");

  /** Adds a rectangle a column and a row at a time, with a factor that it takes apart. */
  private static final String HOOKS =
      """
      interface add(alpha: scalar, X: matrix[m, n], Y: matrix[m, n])
        means Y := Y + alpha * X

      refinement add-by-hooks:
          Y := add(alpha, X, Y)
       => half := alpha / 2
          sweep Y diagonal, X diagonal {
            [Y11; Y21] := [Y11; Y21] + alpha * [X11; X21]
            if abs(alpha) > 2 {
              Y12 := Y12 + half * X12
              Y12 := Y12 + half * X12
            } else {
              Y12 := Y12 + alpha * X12
            }
          }

      operation hooks(alpha: scalar, X: matrix[m, n], Y: matrix[m, n]) { Y := add(alpha, X, Y) }
      """;

  private static Dxter hooks(String target, String rules) {
    String placement =
        target.equals("blis") ? "from whole to team by KC" : "from abstract to distributed by nb";
    return Dxter.forTarget(target)
        .knowledge("own.dxt", rules + "phase algorithms { use add-by-hooks " + placement + " }");
  }

  private static Dxter recursive(String target) {
    Dxter dxter =
        Dxter.forTarget(target).knowledge("own.dxt", SMALL_BLOCKS.get(target)).without("chol-var*");
    return target.equals("blis") ? dxter.without("look-ahead-chol") : dxter;
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void codeIsRightInTheJvmAndNatively(String target) {
    Implementation chol = recursive(target).generate("chol-u");
    assertThat(chol.code()).contains("chol_u_recursive_chol(").contains("} else {");
    Implementation hooks = hooks(target, HOOKS).generate("hooks");
    assertThat(hooks.code()).contains("YB1").doesNotContain("Y11 =");
    for (Implementation each : List.of(chol, hooks)) {
      assertThat(each.verify()).matches(Verdict::passed);
      assertThat(Tools.orSkip(each::verifyNative)).isNotEmpty().allMatch(Verdict::passed);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void savedSearchesHoldAllOfIt(String target, @TempDir Path folder) {
    Map.of(
            "chol-l",
            recursive(target),
            "hooks",
            hooks(target, HOOKS),
            "triinv-l",
            Dxter.forTarget(target))
        .forEach(
            (seed, dxter) -> {
              List<String> complaints = new ArrayList<>();
              Path file = folder.resolve(seed + ".space");
              String searched = dxter.space(file, complaints::add).generate(seed).code();
              Implementation recalled =
                  dxter.space(file, complaints::add).cancelWhen(() -> true).generate(seed);
              assertThat(recalled.code()).isEqualTo(searched);
              assertThat(complaints).isEmpty();
            });
  }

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
        "Y diagonal, X diagonal | Y diagonal_up, X diagonal_up | shapes do not conform"
      })
  void plantedFaultIsCaught(String right, String wrong, String cause) {
    assertThat(HOOKS).contains(right);
    assertThat(hooks("blis", HOOKS.replace(right, wrong)).check("add-by-hooks"))
        .isNotEmpty()
        .allSatisfy(verdict -> assertThat(verdict.detail()).contains("own.dxt:").contains(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"A22 := chol(A22) | ''", "A22 - tril | A22 + tril"})
  void plantedFaultInARecursionIsCaught(String right, String wrong) throws IOException {
    String rule =
        Cli.mutant("dla/chol.dxt", "refinement recursive-chol", "chol-mutant", right, wrong);
    assertThat(Dxter.forTarget("blis").knowledge("own.dxt", rule).check("chol-mutant"))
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
    assertThat(Dxter.forTarget("blis").knowledge("own.dxt", text).generate("draws").verify())
        .matches(Verdict::passed);
  }
}
