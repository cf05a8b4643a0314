package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void standInRunsAnAddedPrimitiveOnlyInElementalsLayout() {
    String mine =
        """
        primitive Mine(A: hermitian[n, n] [*,*] plain) means A := chol(A) cost 0 code "Mine($A);"
        refinement mine: A := chol(A) @distributed when home(A) => A := Mine(A[*,*])[MC,MR]
        """;
    DXTER.grid(2, 2).knowledge("mine.dxt", mine).regenerate(folder, "chol-l");
    assertThat(folder.resolve("scalapack/entries.hpp"))
        .content()
        .contains("if (given.cyclic_block == 1) {");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n, A: matrix[n, n], descriptor(A), info          | chol-l(A)       | ''
          n, A: matrix[n, n], descriptor(A)                | chol-l(A)       | without a rival, it needs info
          n, A: matrix[n, n], descriptor(A), ld(A), info   | chol-l(A)       | ld(A) is no argument
          n, A: matrix[n, k], descriptor(A), info          | chol-l(A)       | k is no size among the arguments
          n, k, A: matrix[n, k], descriptor(A), info       | chol-l(A)       | A has the size k where it takes n
          n, A: matrix[n, n], descriptor(A), info          | chol-l(n)       | n stands where it takes a matrix
          n, A: matrix[n, n], descriptor(A), B: matrix[n, n] | chol-l(A)     | B lacks its descriptor(B)
          n, A: matrix[n, n], descriptor(A), info          | rival(n) chol-l(A) | it takes number, cost
          """)
  void exportIsPrintedOrRefusedWithItsPlace(String arguments, String steps, String message) {
    Dxter dxter =
        DXTER
            .grid(1, 2)
            .knowledge("mine.dxt", "export \"my_p?factor\"(%s) { %s }".formatted(arguments, steps));
    if (message.isEmpty()) {
      dxter.regenerate(folder, "chol-l");
      assertThat(folder.resolve("include/dxter_scalapack.h"))
          .content()
          .contains(
              "void my_pdfactor_(const int*, double*, const int*, const int*, const int*, int*);");
    } else {
      assertThatThrownBy(() -> dxter.regenerate(folder, "chol-l"))
          .hasMessageContainingAll("mine.dxt:1: export my_p?factor", message);
    }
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
