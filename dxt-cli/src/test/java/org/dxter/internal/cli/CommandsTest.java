package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Seed;
import org.dxter.Verdict;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private static final String GEMM =
      "operation f(A: matrix[m, k], B: matrix[k, n], C: matrix[m, n]) {\n  %s\n}\n";

  @TempDir Path folder;

  private static void assertRefused(Cli run, String... fragments) {
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .contains(fragments)
        .doesNotContain("\tat ", "Exception")
        .hasSizeLessThan(900);
  }

  @Test
  void codeGoesToStandardOutputAndMessagesDoNot() {
    Cli run = Cli.run("gen POTRF-L --target=elemental --size n=80_000 --grid 40x40");
    assertThat(run.out()).isEqualTo(Dxter.forTarget("elemental").generate("chol-l").code());
    assertThat(run.err()).contains("the search finished");
  }

  @Test
  void listsSeedsAndRules() {
    assertThat(Cli.run("list").out())
        .containsPattern("trmm-rln +B := alpha \\* B \\* L")
        .contains("also potrf-l");
    assertThat(Cli.run("list rules --target=blis").out())
        .contains("chol-var3", "knowledge-bases/dla/chol.dxt:")
        .doesNotContain("gather");
  }

  @Test
  void reportsInJson() throws IOException {
    Function<String, String> json = line -> Cli.run(line + " --json").out();
    JsonNode gen = new ObjectMapper().readTree(json.apply("gen chol-l --target=blis --threads 1"));
    assertThat(gen.at("/derivation/0/rule").asText()).isEqualTo("chol-var3");
    assertThat(gen.get("cost").asDouble()).isPositive();
    assertThat(
            new ObjectMapper()
                .readTree(json.apply("verify chol-l --target=blis"))
                .at("/0/passed")
                .asBoolean())
        .isTrue();
    assertThat(
            new ObjectMapper()
                .readTree(json.apply("check chol-var1"))
                .at("/elemental/verdicts/0/subject")
                .asText())
        .startsWith("chol-var1");
    assertThat(new ObjectMapper().readTree(json.apply("list")).findValuesAsText("name"))
        .contains("gemm-nn");
  }

  @Test
  void addedAlgorithmJoinsBothTargets() throws IOException {
    Path rule =
        Fixtures.write(
            folder,
            "my rule.dxt",
            Fixtures.mutant("dla/chol.dxt", "refinement chol-var3", "chol-mine", "A11", "A11"));
    for (String target : List.of("blis", "cublas", "elemental")) {
      assertThat(Cli.run("gen chol-l --without chol-var* --target=" + target + " --kb", rule).out())
          .contains(" chol-mine by");
    }
  }

  @Test
  void parameterInAnAddedFileOverridesTheMachine() {
    Path slow = Fixtures.write(folder, "slow.dxt", "parameter latency = 1e9");
    Dxter dxter = Dxter.forTarget("elemental");
    assertThat(dxter.knowledge(slow).generate("chol-l").cost())
        .isGreaterThan(10 * dxter.generate("chol-l").cost());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          gen trmm-xyz --target=blis                  | unknown seed 'trmm-xyz'; choose from trmm-lln, trmm-llt
          gen nothing --target=blis                   | unknown seed 'nothing'; 'dxter list' shows them
          gen chol-* --target=elemental               | 'chol-*' fits 2 seeds; name one
          verify z* --target=elemental                | unknown seed 'z*'
          verify lu --target=elemental --elemental x  | --elemental needs --native
          lib --target=elemental                      | --output
          gen chol-l --target=cuda                    | unknown target 'cuda'; choose from blis, c, cblas, cublas, elemental
          gen chol-l                                  | --target
          gen lost.dxt --target=blis                  | lost.dxt: no such file
          gen chol-l --target=blis --kb lost          | lost: no such file
          gen chol-l --target=blis --size q=3         | unknown size 'q'; choose from n
          gen chol-l --target=blis --size 0           | must be from 1
          gen chol-l --target=blis --size 16,384      | --size 16,384 is ambiguous
          gen gemm-nn --target=blis --size m=16,384   | write a number as 16384
          gen chol-l --target=blis --size 1000,2000   | gives one size twice
          gen gemm-nn --target=blis --size m=10,m=20  | gives one size twice
          gen chol-l --target=blis --size big         | whole number
          gen chol-l --target=blis --grid 2x2         | target blis does not take --grid
          gen chol-l --target=elemental --threads 2   | target elemental does not take --threads
          gen chol-l --target=elemental --grid 4      | as in 40x40
          gen chol-l --target=blis --type q           | choose from s, d, c, z
          gen chol-l --target=blis --without nothing  | no rule is named 'nothing'
          gen chol-l --target=blis --budget 10        | raise --budget
          gen chol-l --target=blis --without *block-un* | seeds/chol.dxt:6: no rule can finish chol-l: nothing refines chol(
          gen trmm-rln --target=blis --without PackRows | no rule can finish trmm-rln
          explain chol-l --target=blis --why nothing  | no rule is named 'nothing'
          bench chol-l --target=blis --keep           | --keep needs --top and --machine
          bench chol-l --target=blis --top 0          | must be from 1
          gen chol-l --target=blis --machine lost     | lost: no such file
          tune --target=blis -o lost/machine.json     | its folder does not exist
          check nothing                               | no rule is named 'nothing'
          list things                                 | choose from seeds, rules
          frobnicate                                  | dxter --help
          """)
  void badCommandLine(String line, String message) {
    assertRefused(Cli.run(line), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          C := C + * B      | :2: syntax error at column 12: unexpected '*'
          C := C + B * A    | :2: shapes do not conform
          C := C + A * D    | :2: unbound name D; the names here are A, B, C
          C := A * B * A    | :2: shapes do not conform: a factor with n columns meets one with m rows
          T := T + A * B    | :2: unbound name T
          C := chol(C)      | :2: shapes do not conform: chol(C) needs a square matrix
          S: hermitian[q, q] := A * A' | :1: no operand has the size q
          C := A            | :2: shapes do not conform: a matrix[m, n] meets a matrix[m, k]
          C := AB           | :2: unbound name AB; the names here are A, B, C; write * for a product
          C := A(B)         | :2: A is no function; write * for a product
          D := A            | :1: f changes none of its operands
          """)
  void badSeed(String statement, String message) {
    Path seed = Fixtures.write(folder, "f.dxt", GEMM.formatted(statement));
    assertRefused(Cli.run("gen --target=elemental", seed), seed + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          refinement r: A := chol(A) @distributed => A := Cholesky(X[*,*])[MC,MR] | :1: unbound name X
          refinement r: A := chol(A) @distributed => A := Cholesky(A)             | :1: rule r
          refinement r: A := chol(A) @distributed => A := Cholesky(A[MC,MC])      | form that does not exist
          refinement r: A := chol(A) @distributed when A is flat => A             | unknown name 'flat'
          conversion c(X: any[m, n] plian) -> X with [*,*] means X cost 1 code "x" | :1: c: unknown name 'plian'
          conversion c(A: any[m, n]) -> X with [*,*] means A cost 1 code "x"      | :1: c: unknown kind 'X'
          parameter latancy = 5                                                   | :1: nothing uses latancy
          refinement r: A := chol(A) => A                                         | :1: rule r is in no phase
          simplifier r: A := chol(A) => A := chol(A)                              | :1: rule r fired
          refinement r: A := chol(A) @distributed => A := chol(A) A := chol(A)    | :1: rule r fired
          """)
  void badRule(String rule, String message) {
    assertRefused(
        Cli.run("gen chol-l --target=elemental --kb", Fixtures.write(folder, "r.dxt", rule)),
        message);
  }

  @Test
  void operandsOfTheCallerCannotBeAssumedAligned() {
    String text =
        """
        primitive Add(A: matrix[m, n], C: matrix[m, n]) aligned A, C means C := C + A cost 0 code ""
        operation f(A: matrix[m, n], C: matrix[m, n]) { C := Add(A, C) }
        """;
    assertRefused(
        Cli.run("gen --target=elemental", Fixtures.write(folder, "f.dxt", text)),
        "Add (",
        "f.dxt:1) needs two operands aligned");
  }

  @Test
  void outputIsWrittenWholeOrNotAtAll() throws IOException {
    Path output = Fixtures.write(folder, "out.c", "precious");
    assertRefused(
        Cli.run("gen chol-l --target=blis --without block-alone -o", output), "no rule can finish");
    assertThat(output).hasContent("precious");
    assertRefused(
        Cli.run("gen chol-l --target=blis -o", folder.resolve("lost/out.c")),
        "folder does not exist");
    assertRefused(Cli.run("gen chol-l --target=blis -o", folder), "is a folder");

    Cli run = Cli.run("gen chol-l --target=blis -o", output);
    assertThat(run.out()).isEmpty();
    assertThat(output).hasContent(Dxter.forTarget("blis").generate("chol-l").code());
    assertThat(folder.toFile().list()).containsExactly("out.c");
  }

  @ParameterizedTest
  @CsvSource({
    "gen, -o, --machine",
    "gen, -o, --space",
    "gen, --space, --kb",
    "explain, --html, --machine",
    "explain, --dot, --html",
    "bench, --chart, --peer"
  })
  void outputNeverOverwritesTheFileOfAnotherOption(String command, String output, String other)
      throws IOException {
    // A valid profile, so that nothing else stops the run before it writes.
    String profile =
        """
        {"format": 1, "target": "blis", "flopSeconds": 1e-11,
         "parameters": {}, "probes": [], "choices": []}
        """;
    Path file = Fixtures.write(folder, "machine.json", profile);
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);
    Cli run = Cli.run(command + " chol-l --target=blis " + output, link, other, file);
    assertThat(file).hasContent(profile);
    assertRefused(run, "would overwrite");
  }

  @Test
  void failuresOfTheSystemComeInPlainWords() throws IOException {
    Path file = Fixtures.write(folder, "file", "{\"format\": 1, \"flopSeconds\": \"fast\"}");
    assertRefused(Cli.run("gen chol-l --target=blis -o", file.resolve("f.c")), "not a directory");
    assertRefused(
        Cli.run("gen chol-l --target=blis --runtime", file.resolve("a")), "cannot be created");
    Cli damaged = Cli.run("gen chol-l --target=blis --machine", file);
    assertRefused(damaged, "the field flopSeconds");
    assertThat(damaged.err()).doesNotContain("java", "org.dxter");
  }

  /** No locale has a name with a NUL in it. */
  @ParameterizedTest
  @ValueSource(strings = {"gen chol-l --target=blis -o", "gen --target=blis", "analyze"})
  void nameThatTheSystemCannotSpellIsRefused(String command) {
    assertRefused(Cli.run(command + " a\0b.dxt"), "is no path in this locale");
  }

  private static Implementation assigning(String formula) {
    String text = "operation f(A: matrix[n, n], C: matrix[n, n]) { C := " + formula + " }";
    return Dxter.forTarget("elemental").generate(Seed.parse(text));
  }

  @ParameterizedTest
  @CsvSource({"1e+3, 1000", "1.5e+3, 1500", ".5, 0.5", "2., 2"})
  void numbersAreReadAsPeopleWriteThem(String written, String value) {
    assertThat(assigning(written + " * C").code()).contains("C := " + value + " * C");
  }

  @Test
  void longSumsAreReadUpToTheLimit() {
    assertThat(assigning("A + ".repeat(199) + "A").verify()).matches(Verdict::passed);
    assertThatThrownBy(() -> assigning("A + ".repeat(200) + "A")).hasMessageContaining("200 terms");
  }

  @Test
  void statementsStayApartIfTogetherTheyUseUpTheBudget() {
    String text =
        "operation f(A: hermitian[n, n], U: triangular[n, n]) { A := U' * A * U; A := inv(U) * A *"
            + " inv(U)' }";
    Implementation winner = Dxter.forTarget("blis").budget(400_000).generate(Seed.parse(text));
    assertThat(winner.derivation().get(0).rule()).isEqualTo("apart");
    assertThat(winner.verify()).matches(Verdict::passed);
  }

  @Test
  void missingCompiler() throws Exception {
    assertRefused(
        Cli.spawn(Map.of("CC", "no-such-cc"), "verify chol-l --target=blis --native"),
        "cannot run 'no-such-cc'",
        "Debian: gcc",
        "CC");
    assertRefused(
        Cli.spawn(Map.of("MPICXX", "no-such-mpi"), "bench chol-l --target=elemental"),
        "Debian: libopenmpi-dev");
  }

  @Test
  void lackOfMemoryComesInPlainWords() throws Exception {
    Cli run = Cli.spawn(Map.of("JAVA_TOOL_OPTIONS", "-Xmx16m"), "gen spd-inv-l --target=blis");
    assertRefused(run, "dxter: out of memory");
    assertThat(run.err()).doesNotContain("OutOfMemoryError");
  }

  @Test
  void debugShowsTheStack() {
    assertThat(Cli.run("gen nothing --target=blis --debug").err()).contains("\tat org.dxter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bench gemm-nn --target=cblas           | has no drivers that time code",
        "lib --target=cublas -o unused          | builds no library",
        "gen lu --target=cublas                 | lu",
        "gen lu --target=cblas --threads 2      | does not take --threads",
        "gen lu --target=./absent               | a target is a folder that holds .dxt files"
      })
  void whatATargetLacksIsSaid(String command, String message) {
    Cli run = Cli.run(command);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }
}
