package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the project that {@code lib} writes, as a user would, and runs it on real MPI ranks. */
class LibraryTest {
  private static final Toolchain.Tool CTEST = new Toolchain.Tool("CTEST", "ctest", "cmake");

  @TempDir Path folder;

  /** Runs CMake several times, each of which must succeed. */
  private static Toolchain cmake(Toolchain toolchain, List<List<String>> steps) {
    toolchain.requireLibrary(Tools.MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
    for (List<String> step : steps) {
      Toolchain.Run run = toolchain.run(Tools.CMAKE, step, Map.of());
      assertThat(run.status()).as(run.errors()).isZero();
    }
    return toolchain;
  }

  /** Configures and builds the project in a folder, and gives what ctest prints. */
  static Toolchain.Run buildAndTest(Path project) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      cmake(
          toolchain,
          List.of(
              List.of("-S", "" + project, "-B", "build", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"),
              List.of("--build", "build", "-j", "2")));
      return toolchain.run(CTEST, List.of("--test-dir", "build", "-V"), Tools.LAUNCH);
    }
  }

  @Test
  void modelThatMiscountsWordsFailsTheProjectsTest() {
    Path wrong = Cli.write(folder, "wrong.dxt", "define send(w) = 1.1 * per_word * width * w");
    Path project = folder.resolve("project");
    assertThat(Cli.run("lib chol-l --target=elemental -o", project, "--kb", wrong).status())
        .isZero();
    Toolchain.Run run = Tools.orSkip(() -> buildAndTest(project));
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
    Toolchain.Run run = Tools.orSkip(() -> buildAndTest(project));
    assertThat(run.output()).contains("1: passed");
    assertThat(run.status()).isZero();
  }

  @Test
  void installedLibraryIsFoundByItsVersion() throws IOException {
    assertThat(Cli.run("lib chol-l --target=elemental -o", folder.resolve("dxter")).status())
        .isZero();
    Files.writeString(
        folder.resolve("CMakeLists.txt"),
        """
        cmake_minimum_required(VERSION 3.16)
        project(caller CXX)
        find_package(dxter 2.0 QUIET)
        if(dxter_FOUND)
          message(FATAL_ERROR "any version will do")
        endif()
        find_package(dxter 1.0 REQUIRED)
        add_executable(main example.cpp)
        target_link_libraries(main dxter::dxter)
        """);
    Files.move(folder.resolve("dxter/example.cpp"), folder.resolve("example.cpp"));
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      String prefix = "" + toolchain.path("installed");
      Tools.orSkip(
          () ->
              cmake(
                  toolchain,
                  List.of(
                      List.of("-S", folder + "/dxter", "-B", "lib", "-DDXTER_BUILD_TESTS=OFF"),
                      List.of("--install", "lib", "--prefix", prefix),
                      List.of("-S", "" + folder, "-B", "build", "-DCMAKE_PREFIX_PATH=" + prefix),
                      List.of("--build", "build"))));
      assertThat(toolchain.path("build/main")).isExecutable();
    }
  }

  @Test
  void nothingIsWrittenIfOneSeedFails() {
    Cli run = Cli.run("lib chol-l lu --target=elemental --without panel-in-place -o", folder);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("no rule can finish lu");
    assertThat(folder).isEmptyDirectory();
  }
}
