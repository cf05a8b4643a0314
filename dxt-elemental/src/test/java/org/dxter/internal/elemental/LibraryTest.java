package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dxter.Dxter;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the project that {@code lib} writes, as a user would, and runs it on real MPI ranks. */
class LibraryTest {
  private static final Dxter DXTER = Dxter.forTarget("elemental");

  @TempDir Path folder;

  @Test
  void modelThatMiscountsWordsFailsTheProjectsTest() {
    DXTER
        .knowledge("wrong.dxt", "define send(w) = 1.1 * per_word * width * w")
        .regenerate(folder, "chol-l");
    Toolchain.Run run = Tools.buildAndTest(folder);
    assertThat(run.output()).containsPattern("chol-l shape 1\tgrid 2x3\tfail\t\\d+ words");
    assertThat(run.status()).isNotZero();
  }

  @Test
  void callerGetsTheCheapestWinnerInAFewPanelsOfWorkspace() throws IOException {
    Path project = folder.resolve("my project");
    assertThat(
            DXTER
                .regenerate(project.resolve("dxter"), "gemm-nn", "tr*m-lln", "spd-inv-l", "lu")
                .winners())
        .hasSize(5);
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
    Toolchain.Run run = Tools.buildAndTest(project);
    assertThat(run.output()).contains("1: passed");
    assertThat(run.status()).isZero();
  }

  @Test
  void installedLibraryIsFoundByItsVersion() throws IOException {
    Tools.requireMpi();
    DXTER.regenerate(folder.resolve("dxter"), "chol-l");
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
      Tools.cmake(toolchain, "-S", folder + "/dxter", "-B", "lib", "-DDXTER_BUILD_TESTS=OFF");
      Tools.cmake(toolchain, "--install", "lib", "--prefix", prefix);
      Tools.cmake(toolchain, "-S", "" + folder, "-B", "build", "-DCMAKE_PREFIX_PATH=" + prefix);
      Tools.cmake(toolchain, "--build", "build");
      assertThat(toolchain.path("build/main")).isExecutable();
    }
  }
}
