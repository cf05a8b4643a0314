package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.RuleInfo;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
  @TempDir Path folder;

  @Test
  void everyInstanceOfEveryRuleHolds() {
    for (String target : Dxter.targets()) {
      Dxter dxter = Dxter.forTarget(target);
      List<Verdict> verdicts = dxter.check();
      assertThat(verdicts).filteredOn(verdict -> !verdict.passed()).isEmpty();
      assertThat(verdicts.stream().map(verdict -> verdict.subject().replaceFirst(" .*", "")))
          .containsAll(dxter.rules().stream().map(RuleInfo::name).toList())
          .contains("lu");
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chol-wrong-sign    | blis      | dla/chol.dxt | refinement chol-var3 | A22 - tril | A22 + tril | should be
          chol-wrong-block   | elemental | dla/chol.dxt | refinement chol-var3 | A21 * A21' | A20 * A20' | should be
          trmm-var-order     | blis      | dla/triangular.dxt | refinement trmm-var1 | B0 + alpha * B1 | B0 + B1 | should be
          wrong-distribution | elemental | elemental/parallelizations.dxt | refinement gemm-stationary-c | A[MC,*] | A[MR,*] | LocalGemm needs
          missing-sum        | elemental | elemental/parallelizations.dxt | refinement gemm-stationary-a | Contract(LocalProduct(alpha, A, B[V,*])) | LocalProduct(alpha, A, B[V,*]) | NaN
          sum-of-copies      | elemental | elemental/parallelizations.dxt | refinement gemmt-inner-product | inner_deals | (MC, grid, [MC,MR]) | should be
          wrong-group        | elemental | elemental/redistributions.dxt | conversion permute | fetch(grid | fetch(row | NaN
          left-unpacked      | blis      | blis/packing.dxt | refinement macrokernel | PackRows(A) | A | row_panels
          """)
  void plantedMistakeIsCaughtByName(
      String name, String target, String file, String rule, String from, String to, String cause)
      throws IOException {
    Path sound = Cli.write(folder, "sound.dxt", Cli.mutant(file, rule, name, from, from));
    assertThat(Cli.run("check " + name + " --target=" + target + " --kb", sound).status()).isZero();

    Path planted = Cli.write(folder, "planted.dxt", Cli.mutant(file, rule, name, from, to));
    Cli run = Cli.run("check " + name + " --target=" + target + " --kb", planted);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("FAIL " + name, planted + ":1", cause);
  }

  @Test
  void failureComesWithItsSmallestCase() throws IOException {
    String rule =
        Cli.mutant("dla/chol.dxt", "refinement chol-var3", "chol-bad", "A22 - tril", "A22 + tril");
    assertThat(Dxter.forTarget("blis").knowledge("bad", rule).check("chol-bad"))
        .isNotEmpty()
        .allMatch(verdict -> verdict.detail().endsWith("with real A 2x2 in blocks of 1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          flops(n * n * n / 3) | A is lower                | ''
          flops(n * n)         | A is lower                | rule mine costs 0% of the flop count of chol
          flops(n * n * n / 3) | not n <= nb               | rule mine never fires
          """)
  void warnsOfARuleThatIsTooCheapOrIdle(String cost, String condition, String warning) {
    String text =
        """
        primitive Mine(A: hermitian[n, n] [*,*] plain) means A := chol(A) cost %s code "Mine($A);"
        refinement mine: A := chol(A) @distributed when home(A) and %s
         => A := Mine(A[*,*])[MC,MR]
        """
            .formatted(cost, condition);
    Cli run = Cli.run("check mine --target=elemental --kb", Cli.write(folder, "r.dxt", text));
    assertThat(run.status()).as(run.out()).isZero();
    assertThat(run.out().contains("warning")).as(run.out()).isEqualTo(!warning.isEmpty());
    assertThat(run.out()).contains(warning);
  }

  @Test
  void verifyCatchesAWrongRuleThatWins() throws IOException {
    Path rule =
        Cli.write(
            folder,
            "r.dxt",
            Cli.mutant(
                "dla/chol.dxt", "refinement chol-var3", "chol-bad", "A22 - tril", "A22 + tril"));
    for (String target : List.of("blis", "cublas", "elemental")) {
      Cli run = Cli.run("verify chol-l --without chol-var* --target=" + target + " --kb", rule);
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.out()).contains("FAIL", "should be");
    }
  }

  @Test
  void verifyCatchesAMissingAlignment() throws IOException {
    String text =
        Cli.mutant(
                "elemental/primitives.dxt", "primitive LocalGemm", "Loose", "aligned A, B, C", "")
            + Cli.mutant(
                "elemental/parallelizations.dxt",
                "refinement gemm-stationary-c",
                "loose",
                "LocalGemm",
                "Loose");
    String options = " gemm-nn --target=elemental --without gemm-stationary-* --kb";
    Path rules = Cli.write(folder, "r.dxt", text);
    assertThat(Cli.run("gen" + options, rules).err()).contains("no code", "do not belong together");
    Cli run = Cli.run("verify" + options, rules);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("do not belong together");
  }
}
