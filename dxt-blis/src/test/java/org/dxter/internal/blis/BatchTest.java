package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.testing.Checks;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeds whose sizes are numbers, and batches, on threads. */
class BatchTest {
  private static final String SOLVE =
      """
      operation solve(alpha: scalar, A: hermitian[%s, %1$s] lower, B: matrix[%1$s, 1]) {
        A := chol(A)
        B := alpha * inv(tril(A))' * inv(tril(A)) * B
      }
      """;

  private static Implementation solve(String order) {
    return Dxter.forTarget("blis")
        .batch()
        .knowledge("own.dxt", SOLVE.formatted(order))
        .generate("solve");
  }

  @ParameterizedTest
  @CsvSource({"5, one job", "n, many jobs"})
  void badPivotsLeaveTheOtherProblemsRight(String order, String jobs) {
    Tools.requireCompiler();
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      String set = Microkernels.running(toolchain);
      Map<String, String> runtime =
          Blis.runtime(new Loader(new Blis(), Settings.DEFAULT).load(List.of()), List.of(set));
      toolchain.write(runtime);
      toolchain.write(Bundle.files("programs", "batch.c"));
      toolchain.write(Map.of("solve.c", solve(order).code(), "solve.h", solve(order).header()));
      List<String> sources = runtime.keySet().stream().filter(name -> name.endsWith(".c")).toList();
      // One by one, as verify does, so that a compiler cache has them.
      sources.forEach(name -> toolchain.compile(Toolchain.Tool.CC, "-c -O1 " + name));
      String objects = String.join(" ", sources).replace(".c", ".o");
      toolchain.compile(
          Toolchain.Tool.CC,
          "-O1 -Werror batch.c solve.c " + objects + " -Wl,--wrap=dxt_run -o test -lm -pthread");
      String each = "4 failed, 0 wrong, " + (set.startsWith("avx") ? jobs : "");
      assertThat(toolchain.run("test", List.of(), Map.of()).output().lines())
          .hasSize(2)
          .allMatch(line -> line.startsWith(each));
    }
  }

  @Test
  void fixedSizesAreRightInAllTypes() {
    Implementation fixed = solve("6");
    assertThat(fixed.code()).contains("dxter_solve_kernel(", "dxter_solve_threaded(");
    Checks.assertRightNatively(List.of(fixed));
  }

  @Test
  void largeNumbersGetNoKernel() {
    assertThat(solve("100").code()).doesNotContain("dxter_solve_kernel");
  }
}
