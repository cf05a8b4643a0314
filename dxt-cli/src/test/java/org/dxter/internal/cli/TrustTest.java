package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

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
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.elemental.Elemental;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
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

  /** A Cholesky factorization that is right only up to so many blocks. */
  private static String peeling(int blocks) {
    StringBuilder text =
        new StringBuilder("refinement chol-short: A := chol(A) when A is lower =>\n");
    String rest = "A";
    for (int block = 0; block < blocks; block++, rest += "22") {
      text.append(
          """
          peel X diagonal { X11 := chol(X11)  X21 := X21 * inv(tril(X11))'  X22 := X22 - tril(X21 * X21')
          """
              .replace("X", rest));
    }
    return text + "}".repeat(blocks);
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
    Path rule = Cli.write(folder, "r.dxt", CARELESS);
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
            Cli.write(folder, "f.dxt", seed + CARELESS));
    assertThat(run.err()).contains("rule trmm-var-careless", "is wrong");
  }

  @Test
  void editOfABuiltInFileIsChecked() throws Exception {
    for (String name : List.of("knowledge-bases/dla", "knowledge-bases/elemental", "seeds")) {
      for (Source file : Source.readAll(Cli.CHECKOUT.resolve(name), name)) {
        Output.writeAll(
            folder, Map.of(file.name(), file.text().replace("A22 - tril(A21 * A21')", "A22")));
      }
    }
    Cli run =
        Cli.spawn(
            Map.of("JAVA_TOOL_OPTIONS", "-Ddxter.home=" + folder), "gen chol-l --target=elemental");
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
            Cli.write(folder, "r.dxt", rule),
            Cli.write(folder, "f.c", loops));
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("rule idle", "is wrong");
  }

  private static List<Generated> winners(String text, String... seeds) {
    Settings settings = Settings.DEFAULT.knowledge(new Source("mine", text));
    return new Generator(new Elemental(), settings, List.of(seeds))
        .generateAll(Search.Progress.SILENT);
  }

  static Stream<Arguments> changes() throws IOException {
    return Stream.of(
        arguments("parameter latency = 90_000", List.of()),
        arguments(
            "define home(X) = X is plain and X is [MC,MR]",
            List.of("gemm-stationary-c", "scale-locally")),
        arguments(
            "phase parallelize { use scale-locally from distributed when r > 1 }",
            List.of("scale-locally")),
        arguments(
            Cli.mutant(
                "elemental/primitives.dxt",
                "primitive LocalGemm",
                "LocalGemm",
                "C := beta * C + alpha * A * B",
                "C := alpha * A * B + beta * C"),
            List.of("gemm-stationary-c")),
        arguments(
            Cli.mutant(
                "elemental/redistributions.dxt", "conversion gather", "gather", "$X;", "$X ;"),
            List.of("gather")));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void builtInRuleCountsAsAddedIfWhatItRestsOnHasChanged(String text, List<String> rules) {
    Generated winner = winners(text, "gemm-nn").get(0);
    assertThat(winner.additions().used(winner.result().best())).isEqualTo(rules);
  }

  @Test
  void winnerIsVerifiedThoughItsAddedRulesHold() {
    String text =
        """
        define home(X) = X is plain and X is [MC,MR]
        operation twice(A: matrix[n, n]) { A := 2 * A }
        operation thrice(A: matrix[n, n]) { A := 3 * A }
        """;
    List<Generated> both = winners(text, "twice", "thrice");
    assertThatThrownBy(both.get(0).with(both.get(1).result().best())::checked)
        .hasMessageContaining("its winner fails its check")
        .hasMessageNotContaining("rule");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 9})
  void checkReachesEveryBlockOfARule(int blocks) {
    assertThat(Dxter.forTarget("elemental").knowledge("short", peeling(blocks)).check("chol-short"))
        .isNotEmpty()
        .allMatch(
            verdict ->
                verdict.detail().endsWith("A %1$dx%1$d in blocks of 1".formatted(blocks + 1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | n == 1                        | sweep C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | n == 1                        | sweep C down, A down { C1 := beta * C1 + A1 * B }
          true  | m == 1 and n == 1 and k == 1  | sweep C down, A down { C1 := beta * C1 + alpha * A1 * B }
          true  | m <= nb                       | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | n <= nb                       | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | m <= nb or rare(A, n, k)      | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          false | m <= nb or r < 4              | peel C down, A down { C1 := beta * C1 + alpha * A1 * B }
          true  | r < 4 and complex == 1        | sweep C down, A down { C1 := beta * C1 + alpha * A1 * B }
          """)
  void checkReachesEveryCondition(boolean right, String condition, String body) {
    String text =
        """
        define rare(X, p, q) = p == 1 and q == 1 and X is transposed
        # rare
        refinement gemm-by-mine: C := beta * C + alpha * A * B when %s => %s
        """
            .formatted(condition, body);
    assertThat(Dxter.forTarget("elemental").knowledge("mine", text).check("gemm-by-mine"))
        .isNotEmpty()
        .allMatch(
            verdict -> verdict.passed() == right && !verdict.detail().contains("no operands"));
  }

  @ParameterizedTest
  @CsvSource({"blis, X.columns != 1", "elemental, X.Width() != 1"})
  void codeForAVectorRefusesAWiderMatrix(String target, String test) {
    Seed seed =
        Seed.parse("operation f(A: matrix[m, k], X: matrix[k, 1], Y: matrix[m, 1]) { Y := A * X }");
    assertThat(Dxter.forTarget(target).generate(seed).code()).contains(test);
  }

  @Test
  void kindWithoutSampleDataIsNamed() {
    String text =
        """
        kind vector[n]
        interface twice(X: vector[n]) means X := X + X
        simplifier wrong: X := twice(X) => X
        """;
    assertThat(Dxter.forTarget("blis").knowledge("own", text).check("wrong"))
        .singleElement()
        .matches(verdict -> verdict.detail().contains("no data of kind vector"));
  }

  @Test
  void codeOfAnAddedPrimitiveIsSaidNotToHaveRun() throws IOException {
    Path rules =
        Cli.write(
            folder,
            "r.dxt",
            Cli.mutant(
                    "elemental/primitives.dxt", "primitive RightTrmm", "Mine", "$alpha", "$alpha")
                + Cli.mutant(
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
}
