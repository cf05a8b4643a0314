package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Printed code on data at which the fast algorithms overflow and the reference's do not. */
class SafeguardsTest {
  private static final String SEEDS =
      """
      operation copy-inverse(L: triangular[n, n] lower, X: triangular[n, n] lower) { X := inv(L) }
      operation from-factor(A: hermitian[n, n] lower) {
        A := inv(tril(A))
        A := tril(A)' * tril(A)
      }
      """;

  /** Runs the three seeds, and says of each whether its result is right. */
  private static String run(String target, Dxter dxter, String command) {
    String program = "safeguards." + (target.equals("blis") ? "c" : "cpp");
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      for (Implementation code :
          dxter
              .knowledge("own.dxt", SEEDS)
              .generateAll("copy-inverse", "from-factor", "trsm-rlt")) {
        code.writeRuntime(toolchain.path(""));
        toolchain.write(Map.of(code.name() + (target.equals("blis") ? ".c" : ".hpp"), code.code()));
      }
      toolchain.write(Bundle.files("programs", program, "safeguards.h"));
      Toolchain.Run run = toolchain.run(Tools.SHELL, List.of("-ec", command), Tools.LAUNCH);
      assertThat(run.status()).as(run.errors()).isZero();
      return run.output();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "blis | for f in *.c; do ${CC:-cc} -O1 -c $f; done; cc *.o -lm -pthread;"
            + " DXT_NUM_THREADS=2 ./a.out",
        "elemental | mpicxx -std=c++17 -I. safeguards.cpp -lopenblas; mpirun -n 2 ./a.out"
      })
  void resultsAreExactOnlyWithTheSafeguards(String target, String command) {
    if (target.equals("blis")) {
      Tools.requireCompiler();
    } else {
      Tools.requireMpi();
    }
    // The variant that the search likes best on most machines is one of those that overflow.
    Dxter dxter =
        Dxter.forTarget(target).size(400).without("triinv-backward").without("triinv-var1");
    assertThat(run(target, dxter, command)).isEqualTo("inverse right, product right, solve right");
    assertThat(run(target, dxter.without("careful-*").without("scale-after-solving"), command))
        .isEqualTo("inverse wrong, product wrong, solve wrong");
  }
}
