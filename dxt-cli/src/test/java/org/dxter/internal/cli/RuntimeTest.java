package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dxter.internal.cli.Toolchain.orSkip;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.dla.generate.Bundle;
import org.dxter.internal.dla.generate.Workshop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that use the runtimes as a caller would, on the files that {@code gen} writes. */
class RuntimeTest {
  @TempDir Path folder;

  /** Generates Cholesky with its runtime, and lays them out beside a test program. */
  private Workshop workshop(String target, String file, String program) throws IOException {
    assertThat(
            Cli.run(
                    "gen chol-l --target=" + target + " -o",
                    folder.resolve(file),
                    "--runtime",
                    folder)
                .status())
        .isZero();
    Workshop workshop = new Workshop(System.getenv());
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path path : files.filter(Files::isRegularFile).toList()) {
        workshop.write(Map.of(folder.relativize(path).toString(), Files.readString(path)));
      }
    }
    workshop.write(Bundle.files("programs", program, "checks.hpp"));
    return workshop;
  }

  @Test
  void threadsSurviveSimultaneousCallersAndForks() throws IOException {
    try (Workshop workshop = workshop("blis", "chol.c", "callers.c")) {
      Workshop.Run run =
          orSkip(
              () -> {
                workshop.requireLibrary(Workshop.Tool.CC, "blis.h", "blis", "libblis-openmp-dev");
                // One by one, as verify does, so that a compiler cache has them.
                List<String> sources =
                    Stream.of(folder.toFile().list()).filter(name -> name.endsWith(".c")).toList();
                sources.forEach(name -> workshop.compile(Workshop.Tool.CC, "-c -O1 " + name));
                workshop.compile(
                    Workshop.Tool.CC,
                    "-O1 callers.c "
                        + String.join(" ", sources).replace(".c", ".o")
                        + " -o test -lblis -lm -pthread");
                return workshop.run("test", List.of(), Map.of());
              });
      assertThat(run).isEqualTo(new Workshop.Run(0, "passed\n", ""));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"moves.cpp", "buffers.cpp", "pivots.cpp", "kernels.cpp"})
  void programPassesOnSixRanks(String program) throws IOException {
    try (Workshop workshop = workshop("elemental", "chol.hpp", program)) {
      Workshop.Run run =
          orSkip(
              () -> {
                workshop.requireLibrary(
                    Toolchain.MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
                workshop.compile(Toolchain.MPICXX, program + " -std=c++17 -o test -lopenblas");
                return workshop.run(
                    Toolchain.MPIRUN, List.of("-n", "6", "./test"), Toolchain.LAUNCH);
              });
      assertThat(run.output()).as(run.errors()).isEqualTo("passed\n");
      assertThat(run.status()).isZero();
    }
  }
}
