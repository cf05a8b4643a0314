package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dxter.internal.dla.generate.Bundle;
import org.dxter.internal.dla.generate.Output;
import org.dxter.internal.dla.generate.Workshop;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the project that {@code lib} writes, as a user would, and runs it on real MPI ranks. */
class LibraryTest {
  private static final Workshop.Tool CTEST = new Workshop.Tool("CTEST", "ctest", "cmake");

  @TempDir Path folder;

  /** Configures and builds the project in a folder, and gives what ctest prints. */
  static Workshop.Run buildAndTest(Path project) {
    try (Workshop workshop = new Workshop(System.getenv())) {
      workshop.requireLibrary(Toolchain.MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
      for (List<String> step :
          List.of(
              List.of("-S", "" + project, "-B", "build", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"),
              List.of("--build", "build", "-j", "2"))) {
        Workshop.Run run = workshop.run(Toolchain.CMAKE, step, Map.of());
        assertThat(run.status()).as(run.errors()).isZero();
      }
      return workshop.run(CTEST, List.of("--test-dir", "build", "-V"), Toolchain.LAUNCH);
    }
  }

  @Test
  @Tag("thorough")
  void modelThatMiscountsWordsFailsTheProjectsTest() {
    Path wrong = Cli.write(folder, "wrong.dxt", "define send(w) = 1.1 * per_word * width * w");
    Path project = folder.resolve("project");
    assertThat(Cli.run("lib chol-l --target=elemental -o", project, "--kb", wrong).status())
        .isZero();
    Workshop.Run run = Toolchain.orSkip(() -> buildAndTest(project));
    assertThat(run.output()).containsPattern("chol-l shape 1\tgrid 2x3\tfail\t\\d+ words");
    assertThat(run.status()).isNotZero();
  }

  @Test
  void callerGetsTheCheapestWinnerInAFewPanelsOfWorkspace() throws IOException {
    Path project = folder.resolve("my project");
    Cli lib =
        Cli.run(
            "lib gemm-nn tr*m-lln spd-inv-l lu --target=elemental -o", project.resolve("dxter"));
    assertThat(lib.err()).contains("5 routines");
    Output.writeAll(project, Bundle.files("programs", "caller.cpp", "checks.hpp"));
    Files.writeString(
        project.resolve("CMakeLists.txt"),
        """
        cmake_minimum_required(VERSION 3.16)
        project(caller CXX)
        add_subdirectory(dxter)
        add_executable(main caller.cpp)
        target_link_libraries(main dxter::dxter)
        enable_testing()
        add_test(NAME main COMMAND ${MPIEXEC_EXECUTABLE} -n 5 $<TARGET_FILE:main>)
        """);
    Workshop.Run run = Toolchain.orSkip(() -> buildAndTest(project));
    assertThat(run.output()).contains("1: passed");
    assertThat(run.status()).isZero();
  }

  @Test
  void nothingIsWrittenIfOneSeedFails() {
    Cli run = Cli.run("lib chol-l lu --target=elemental --without panel-in-place -o", folder);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("no rule can finish lu");
    assertThat(folder).isEmptyDirectory();
  }
}
