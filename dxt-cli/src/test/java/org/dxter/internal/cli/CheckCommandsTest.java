package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code check} and {@code verify} print, their status, and the variables that they heed. */
class CheckCommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"check chol-bad, FAIL chol-bad", "verify chol-l --without chol-var*, FAIL"})
  void wrongRuleFails(String command, String start) {
    Path rule = Fixtures.write(folder, "r.dxt", Fixtures.wrongCholesky());
    Cli run = Cli.run(command + " --target=elemental --kb", rule);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).startsWith(start).contains(rule + ":1", "should be");
  }

  @Test
  void warningIsNoFailure() {
    String rule =
        "refinement mine: A := chol(A) @distributed when not n <= nb => A := chol(A) @sequential";
    Cli run = Cli.run("check mine --target=elemental --kb", Fixtures.write(folder, "r.dxt", rule));
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    assertThat(run.out()).contains("warning", "rule mine never fires");
  }

  @ParameterizedTest
  @ValueSource(strings = {"elemental", "blis"})
  void verifyTakesAPatternOfSeeds(String target) {
    Cli run = Cli.run("verify chol-* --target=" + target);
    assertThat(run.out().lines()).hasSize(2).allMatch(line -> line.startsWith("ok"));
  }

  @Test
  void missingLibraryIsNamed() throws Exception {
    Fixtures.write(folder, "blis.h", "#error not installed\n");
    Cli run = Cli.spawn(Map.of("CFLAGS", "-I" + folder), "verify chol-l --target=blis --native");
    assertThat(run.status()).isEqualTo(2);
    if (run.err().contains("cannot run")) {
      Tools.missing("no C compiler");
    }
    assertThat(run.err()).contains("cannot build with libblis", "libblis-openmp-dev");
  }

  /** BLIS's kernels for Sandy Bridge (4) prefer columns. */
  @Test
  @EnabledIfSystemProperty(named = "os.arch", matches = "amd64")
  void microkernelsThatPreferColumnsAreRight() throws Exception {
    otherMicrokernelsAreRightToo("blis", "4");
  }

  /** BLIS's kernels for Haswell (3) prefer rows. */
  @ParameterizedTest
  @CsvSource({"avx2, 3", "blis, 3"})
  @EnabledIfSystemProperty(named = "os.arch", matches = "amd64")
  void otherMicrokernelsAreRightToo(String kernels, String number) throws Exception {
    Path processor = Path.of("/proc/cpuinfo");
    assumeFalse(
        kernels.equals("avx2") && !Files.readString(processor).contains("avx512f"),
        "the other tests run these kernels here");
    Cli run =
        Cli.spawn(
            Map.of("DXT_KERNELS", kernels, "BLIS_ARCH_TYPE", number),
            "verify gemm-nt hemm-ru trsm-*ln potri-u chol-l lu --target=blis --native");
    if (run.status() == 2) {
      Tools.missing(
          run.err()
              .strip()
              .lines()
              .filter(line -> line.startsWith("dxter:"))
              .findFirst()
              .orElseThrow());
    }
    assertThat(run.status()).as(run.out()).isZero();
  }
}
