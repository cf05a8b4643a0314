package org.dxter.internal.cli;

import org.dxter.internal.dla.generate.Bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dxter.internal.cli.Toolchain.orSkip;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.dla.generate.Workshop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that use the runtimes as a caller would, on the files that {@code gen} writes. */
class RuntimeTest {
  private static final Workshop.Tool MPICXX =
      new Workshop.Tool("MPICXX", "mpicxx", "libopenmpi-dev");
  private static final Workshop.Tool MPIRUN = new Workshop.Tool("MPIRUN", "mpirun", "openmpi-bin");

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
    workshop.write(Bundle.files("programs", program));
    return workshop;
  }

  @Test
  void threadsSurviveSimultaneousCallersAndForks() throws IOException {
    try (Workshop workshop = workshop("blis", "chol.c", "callers.c")) {
      Workshop.Run run =
          orSkip(
              () -> {
                workshop.requireLibrary(Workshop.Tool.CC, "blis.h", "blis", "libblis-openmp-dev");
                workshop.compile(
                    Workshop.Tool.CC,
                    "-O1 callers.c chol.c dxt_threads.c dxt_kernels.c -o test -lblis -lm -pthread");
                return workshop.run("test", List.of(), Map.of());
              });
      assertThat(run).isEqualTo(new Workshop.Run(0, "passed\n", ""));
    }
  }

  @Test
  void everyPairOfDistributionsMovesAtEveryAlignment() throws IOException {
    try (Workshop workshop = workshop("elemental", "chol.hpp", "moves.cpp")) {
      Workshop.Run run =
          orSkip(
              () -> {
                workshop.requireLibrary(MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
                workshop.compile(MPICXX, "moves.cpp -std=c++17 -o test -lopenblas");
                String launch =
                    "--allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 -n 6 ./test";
                return workshop.run(
                    MPIRUN, List.of(launch.split(" ")), Map.of("OMP_NUM_THREADS", "1"));
              });
      assertThat(run.output()).as(run.errors()).isEqualTo("passed\n");
      assertThat(run.status()).isZero();
    }
  }
}
