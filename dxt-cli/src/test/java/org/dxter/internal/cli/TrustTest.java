package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.DxterException;
import org.dxter.Implementation;
import org.dxter.Seed;
import org.dxter.Verdict;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.core.syntax.Source;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No command and no call of the API yields code from an added rule that is wrong. */
class TrustTest {
  /** It is cheap because it forgets alpha. */
  private static final String CARELESS =
      """
      refinement trmm-var-careless:
          B := alpha * L * B   when L is lower
       => sweep L diagonal_up, B up {
            B2 := B2 + L21 * B1
            B1 := L11 * B1
          }
      """;

  private static final String WINS = "trmm-lln --without trmm-var1,trmm-var2";

  @TempDir Path folder;

  private static Dxter careless(String target) {
    return Dxter.forTarget(target)
        .without("trmm-var1")
        .without("trmm-var2")
        .knowledge("careless", CARELESS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gen",
        "gen --json",
        "lib -o OUT",
        "explain --html OUT",
        "bench",
        "gen --space OUT.json"
      })
  void commandRefusesAWinnerFromAWrongRule(String command) {
    Path rule = Fixtures.write(folder, "r.dxt", CARELESS);
    String line = command.replace("OUT", "" + folder.resolve("out")) + " " + WINS;
    // The second run may recall the search.
    for (int run = 0; run < (command.contains("space") ? 2 : 1); run++) {
      Cli refused = Cli.run(line + " --target=elemental --grid 1x1 --kb", rule);
      assertThat(refused.status()).as(refused.err()).isEqualTo(2);
      assertThat(refused.out()).isEmpty();
      assertThat(refused.err()).contains("rule trmm-var-careless", "is wrong", rule + ":1");
      assertThat(folder.resolve("out")).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void apiYieldsAVerdictButNoCode(String target) {
    Implementation winner = careless(target).generate("trmm-lln");
    assertThat(winner.verify()).matches(verdict -> !verdict.passed());
    assertThatThrownBy(winner::code)
        .isInstanceOf(DxterException.class)
        .hasMessageContaining("is wrong");
    assertThatThrownBy(
            () ->
                careless(target)
                    .explain("trmm-lln")
                    .ranked(1)
                    .get(0)
                    .writeCode(folder.resolve("f")))
        .hasMessageContaining("is wrong");
    assertThat(careless(target).generate("gemm-nn").code())
        .as("it uses no added rule")
        .isNotEmpty();
  }

  @Test
  void ruleInTheSeedsOwnFileIsCheckedToo() {
    String seed =
        "operation f(alpha: scalar, L: triangular[m, m], B: matrix[m, n]) { B := alpha * L * B }\n";
    Cli run =
        Cli.run(
            "gen --without trmm-var1,trmm-var2 --target=blis",
            Fixtures.write(folder, "f.dxt", seed + CARELESS));
    assertThat(run.err()).contains("rule trmm-var-careless", "is wrong");
  }

  /** Runs a command on a copy of the built-in files, with one text replaced by another. */
  private Cli runEdited(String target, String from, String to, String command) throws Exception {
    for (String name : List.of("knowledge-bases/dla", "knowledge-bases/" + target, "seeds")) {
      for (Source file : Source.readAll(Fixtures.CHECKOUT.resolve(name), name)) {
        Output.writeAll(folder, Map.of(file.name(), file.text().replace(from, to)));
      }
    }
    return Cli.spawn(
        Map.of("JAVA_TOOL_OPTIONS", "-Ddxter.home=" + folder), command + " --target=" + target);
  }

  @Test
  void editOfABuiltInFileIsChecked() throws Exception {
    Cli run = runEdited("elemental", "A22 - tril(A21 * A21')", "A22", "gen chol-l");
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("rule chol-var3", "is wrong: knowledge-bases/dla/chol.dxt:");
  }

  @Test
  void liftRefusesAKernelFromAWrongRule() {
    String loops =
        """
        void f(int n, double C[n][n], double A[n][n], double B[n][n]) {
          for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
              for (int k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j];
        }
        """;
    String rule = "refinement idle: C := beta * C + alpha * A * B @whole => C := beta * C";
    Cli run =
        Cli.run(
            "lift --target=blis --kb",
            Fixtures.write(folder, "r.dxt", rule),
            Fixtures.write(folder, "f.c", loops));
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("rule idle", "is wrong");
  }

  @ParameterizedTest
  @CsvSource({"blis, X.columns != 1", "elemental, X.Width() != 1"})
  void codeForAVectorRefusesAWiderMatrix(String target, String test) {
    Seed seed =
        Seed.parse("operation f(A: matrix[m, k], X: matrix[k, 1], Y: matrix[m, 1]) { Y := A * X }");
    assertThat(Dxter.forTarget(target).generate(seed).code()).contains(test);
  }

  @Test
  void codeOfAnAddedPrimitiveIsSaidNotToHaveRun() throws IOException {
    Path rules =
        Fixtures.write(
            folder,
            "r.dxt",
            Fixtures.mutant(
                    "elemental/primitives.dxt", "primitive RightTrmm", "Mine", "$alpha", "$alpha")
                + Fixtures.mutant(
                    "elemental/parallelizations.dxt",
                    "refinement trmm-on-rows",
                    "mine",
                    "RightTrmm",
                    "Mine"));
    String options = " --target=elemental --without trmm-on-rows --kb";
    assertThat(Cli.run("check mine" + options, rules).out())
        .contains("the code of Mine was not run");
    assertThat(Cli.run("verify trmm-rln" + options, rules).out())
        .startsWith("ok")
        .contains("the code of Mine was not run");
    assertThat(Cli.run("gen trmm-rln" + options, rules).out())
        .contains("if the code of Mine does what it means");
  }

  /** No library has this operation, so the JVM's results are all that can show the slip. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          blis      | strided plain | dxt_scale($team, FACTOR, $A, $shape(A));
          elemental | plain         | El::Scale(T(FACTOR), $A);
          """)
  void ownPrimitiveRunsNativelyAgainstTheJvm(String target, String traits, String code) {
    String text =
        """
        primitive Own%1$s(A: matrix[m, n] %2$s) means A := A + A + A cost 1 code "%3$s"
        operation own-%1$s(A: matrix[m, n], L: triangular[m, m] given) { A := inv(L) * A  A := Own%1$s(A) }
        """;
    List<Implementation> both =
        Stream.of("3", "2")
            .map(
                factor ->
                    Seed.parse(text.formatted(factor, traits, code.replace("FACTOR", factor))))
            .map(Dxter.forTarget(target)::generate)
            .toList();
    Map<String, List<Verdict>> verdicts =
        Tools.orSkip(() -> Implementation.verifyTogether(both, ""));
    assertThat(verdicts.get("own-3"))
        .isNotEmpty()
        .allMatch(v -> v.passed() && !v.detail().startsWith("0"));
    assertThat(verdicts.get("own-2"))
        .isNotEmpty()
        .allMatch(v -> !v.passed() && v.detail().contains("is wrong"));
  }

  @Test
  void editThatTakesTheBoundedWinnerFromABuiltInSeedIsRefused() throws Exception {
    Cli run = runEdited("blis", "pack-both", "pack-two", "lib gemm-nn -o " + folder.resolve("out"));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("gemm-nn in bounded workspace: ");
  }
}
