package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that release c3a751a stored, or that its manual showed. They are never regenerated. */
class ReleasedFilesTest {
  private static final Path FILES =
      Fixtures.CHECKOUT.resolve("dxt-cli/src/test/resources/released");

  @TempDir Path folder;

  private static Cli succeed(String line, Object... more) {
    Cli run = Cli.run(line, more);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run;
  }

  private String shell(String script) {
    return Tools.shell(folder, Tools.LAUNCH, script, "" + FILES).output();
  }

  @Test
  void seedAndRulesHold() {
    assertThat(succeed("verify --target=elemental", FILES.resolve("ridge.dxt")).out())
        .startsWith("ok  ridge");
    Path transposes = FILES.resolve("transposes.dxt");
    assertThat(succeed("check gather-transposed --target=elemental --kb", transposes).out())
        .contains("6 of 6 rule instances hold");
    Path flip = FILES.resolve("flip.dxt");
    assertThat(succeed("check flip-by-panels --target=blis --kb", flip).out())
        .contains("1 of 1 rule instances hold");
  }

  @Test
  void profilesGiveTheirMachinesAndTheKeptChoice() {
    assertThat(
            succeed("gen chol-l --target=blis --size 1000 --machine", FILES.resolve("blis.json"))
                .out())
        .contains("Measured as the fastest for real data with n = 1000 on 2 threads");
    succeed(
        "lib chol-l --target=elemental --machine", FILES.resolve("elemental.json"), "-o", folder);
    assertThat(folder.resolve("include/dxter_model.hpp"))
        .content()
        .contains("c = 2.0;", "latency = 351100.0;");
  }

  /** A folder that equals a new one builds as that does. */
  @Test
  void libraryIsBroughtUpToDateInPlace() {
    shell("tar xzf \"$1/mylib.tar.gz\"");
    String lib = "lib chol-l trmm-rln --target=elemental -o";
    assertThat(succeed(lib, folder.resolve("mylib")).err()).contains("is outdated");
    succeed(lib, folder.resolve("new"));
    assertThat(shell("diff -rq mylib new || true")).isEmpty();
  }

  @Test
  void threadedCallerRunsAndAPrimitivesCodeCompiles() {
    Tools.requireCompiler();
    succeed("gen chol-l --target=blis --runtime", folder, "-o", folder.resolve("chol.c"));
    succeed("gen --target=blis", FILES.resolve("flip.dxt"), "-o", folder.resolve("flip.c"));
    assertThat(shell("${CC:-cc} -Werror -I. \"$1/main.c\" *.c -lblis -lm -pthread -o main; ./main"))
        .isEqualTo("0: 2 1 3\n");
  }

  @Test
  void distributedCallerRuns() {
    Tools.requireMpi();
    succeed(
        "gen spd-inv-l --target=elemental --runtime", folder, "-o", folder.resolve("dxter.hpp"));
    assertThat(
            shell(
                """
                ${MPICXX:-mpicxx} -std=c++17 -Werror -I. "$1/main.cpp" -lopenblas -o main
                ${MPIRUN:-mpirun} -n 2 ./main 2>&1
                """))
        .isEmpty();
  }
}
