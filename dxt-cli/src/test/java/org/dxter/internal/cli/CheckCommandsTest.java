package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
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
    Fixtures.write(folder, "mpi.h", "#error not installed\n");
    Cli run =
        Cli.spawn(Map.of("CXXFLAGS", "-I" + folder), "verify chol-l --target=elemental --native");
    assertThat(run.status()).isEqualTo(2);
    if (run.err().contains("cannot run")) {
      Tools.missing("no MPI compiler");
    }
    assertThat(run.err()).contains("cannot build with", "libopenblas-openmp-dev");
  }
}
