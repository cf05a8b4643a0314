package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dxter.internal.cli.Tools.orSkip;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that use the runtimes as a caller would, on the files that {@code gen} writes. */
class RuntimeTest {
  @TempDir Path folder;

  /** Generates Cholesky with its runtime, and lays them out beside a test program. */
  private Toolchain toolchain(String target, String file, String program) throws IOException {
    assertThat(
            Cli.run(
                    "gen chol-l --target=" + target + " -o",
                    folder.resolve(file),
                    "--runtime",
                    folder)
                .status())
        .isZero();
    Toolchain toolchain = new Toolchain(System.getenv());
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path path : files.filter(Files::isRegularFile).toList()) {
        toolchain.write(Map.of(folder.relativize(path).toString(), Files.readString(path)));
      }
    }
    toolchain.write(Bundle.files("programs", program, "checks.hpp"));
    return toolchain;
  }

  @Test
  void threadsSurviveSimultaneousCallersAndForks() throws IOException {
    try (Toolchain toolchain = toolchain("blis", "chol.c", "callers.c")) {
      Toolchain.Run run =
          orSkip(
              () -> {
                toolchain.requireLibrary(Toolchain.Tool.CC, "blis.h", "blis", "libblis-openmp-dev");
                // One by one, as verify does, so that a compiler cache has them.
                List<String> sources =
                    Stream.of(folder.toFile().list()).filter(name -> name.endsWith(".c")).toList();
                sources.forEach(name -> toolchain.compile(Toolchain.Tool.CC, "-c -O1 " + name));
                toolchain.compile(
                    Toolchain.Tool.CC,
                    "-O1 callers.c "
                        + String.join(" ", sources).replace(".c", ".o")
                        + " -o test -lblis -lm -pthread");
                return toolchain.run("test", List.of(), Map.of());
              });
      assertThat(run).isEqualTo(new Toolchain.Run(0, "passed\n", ""));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"moves.cpp", "buffers.cpp", "pivots.cpp", "kernels.cpp"})
  void programPassesOnSixRanks(String program) throws IOException {
    try (Toolchain toolchain = toolchain("elemental", "chol.hpp", program)) {
      Toolchain.Run run =
          orSkip(
              () -> {
                toolchain.requireLibrary(
                    Tools.MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
                toolchain.compile(Tools.MPICXX, program + " -std=c++17 -o test -lopenblas");
                return toolchain.run(Tools.MPIRUN, List.of("-n", "6", "./test"), Tools.LAUNCH);
              });
      assertThat(run.output()).as(run.errors()).isEqualTo("passed\n");
      assertThat(run.status()).isZero();
    }
  }
}
