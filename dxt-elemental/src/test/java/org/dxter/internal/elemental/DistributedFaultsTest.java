package org.dxter.internal.elemental;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.dxter.Dxter;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The distributed library on extreme data, on unlike ranks, and when one rank fails. */
class DistributedFaultsTest {
  private static final String SEEDS =
      "trsm-lln trsm-ruc trmm-lln trmm-ruc triinv-l triinv-u chol-l spd-inv-u lu lu-nopiv"
          + " two-sided-trsm-l two-sided-trmm-u herk-ln her2k-uc gemm-nn hemm-ll hemm-ru"
          + " add-to-matrix add-to-triangle";
  private static final String SUMS =
      """
      operation add-to-matrix(H: hermitian[n, n] lower, C: matrix[n, n]) { C := C + H }
      operation add-to-triangle(H: hermitian[n, n] upper, C: triangular[n, n] lower) { C := C + H }
      """;
  private static final Pattern WINNER = Pattern.compile("(?m)^void (\\w+_\\d+)\\(");

  private static final Toolchain TOOLCHAIN = new Toolchain(System.getenv());

  @BeforeAll
  static void build(@TempDir Path library) throws IOException {
    Tools.requireMpi();
    Dxter.forTarget("elemental").knowledge("sums.dxt", SUMS).regenerate(library, SEEDS.split(" "));
    TOOLCHAIN.write(Map.of("winners.hpp", winners(library)));
    TOOLCHAIN.write(
        Bundle.files("programs", "extremes.cpp", "mishaps.cpp", "netlib.hpp", "checks.hpp"));
    for (String program : List.of("extremes", "mishaps")) {
      TOOLCHAIN.compile(
          Tools.MPICXX,
          "%s.cpp -std=c++17 -I%s/include -I%2$s/runtime -o %1$s -lopenblas -ldl"
              .formatted(program, library));
    }
  }

  @AfterAll
  static void clean() {
    TOOLCHAIN.close();
  }

  /** A header that lists each routine's winners, so that the programs can call every one. */
  private static String winners(Path library) throws IOException {
    StringBuilder header = new StringBuilder("#include \"dxter.hpp\"\nnamespace winners {\n");
    for (String name : List.of(SEEDS.replace('-', '_').split(" "))) {
      String all =
          WINNER
              .matcher(Files.readString(library.resolve("include/dxter/" + name + ".hpp")))
              .results()
              .map(winner -> "dxter::shapes::" + winner.group(1) + "<T>")
              .collect(joining(", "));
      assertThat(all).isNotEmpty();
      header.append(
          "template <class T> const std::vector<decltype(&dxter::%s<T>)> %1$s{%s};\n"
              .formatted(name, all));
    }
    return header + "}\n";
  }

  /** The launcher ends a job that hangs, with a message that no test expects. */
  private static Toolchain.Run launch(int ranks, String command) {
    String arguments = "--timeout 300 -n " + ranks + " ./" + command;
    return Tools.orSkip(
        () -> TOOLCHAIN.run(Tools.MPIRUN, List.of(arguments.split(" ")), Tools.LAUNCH));
  }

  private static void assertPasses(Toolchain.Run run) {
    assertThat(run.output()).as(run.errors()).isEqualTo("passed\n");
    assertThat(run.status()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "2, 2"})
  void resultsAreRightWhereverNetlibsAre(int ranks, int height) {
    String multiarch =
        TOOLCHAIN.run(Toolchain.Tool.CC, List.of("-print-multiarch"), Map.of()).output();
    Path netlib = Path.of("/usr/lib", multiarch.strip());
    if (!Files.exists(netlib.resolve("blas/libblas.so.3"))
        || !Files.exists(netlib.resolve("lapack/liblapack.so.3"))) {
      Tools.missing("install libblas3 and liblapack3");
    }
    assertPasses(launch(ranks, "extremes " + height + " " + netlib));
  }

  @Test
  void ranksThatRoundDifferentlyAgree() {
    assertPasses(launch(4, "mishaps agreement"));
  }

  @Test
  void triangleIsClearBeforeElementalWouldMultiplyItByZero() {
    assertPasses(launch(2, "mishaps beta"));
  }

  @Test
  void longMessagesGoInParts() {
    assertPasses(launch(2, "mishaps long"));
    assertPasses(launch(6, "mishaps long"));
  }

  @Test
  void blasHasItsBufferBeforeMemoryRunsShort() {
    assertPasses(launch(2, "mishaps tight"));
  }

  @ParameterizedTest
  @CsvSource({
    "2, mpi MPI_Isend, MPI_Isend failed",
    "2, mpi MPI_Irecv, MPI_Irecv failed",
    "2, mpi MPI_Wait, MPI_Wait failed",
    "2, mpi MPI_Bcast, MPI_Bcast failed",
    "2, mpi MPI_Allreduce, MPI_Allreduce failed",
    "2, mpi MPI_Type_commit, MPI_Type_commit failed",
    "6, mpi MPI_Allgatherv, MPI_Allgatherv failed",
    "6, mpi MPI_Reduce_scatter, MPI_Reduce_scatter failed",
    "2, matrix, out of memory",
    "2, list 0, out of memory",
    "2, list 20, out of memory",
    "2, misfit, chol-l: the operands do not conform",
    "2, own, caught the caller's own error"
  })
  void errorOnOneRankEndsTheJobWithItsCause(int ranks, String mishap, String cause) {
    Toolchain.Run run = launch(ranks, "mishaps " + mishap);
    assertThat(run.errors()).contains("dxter: rank 1 ends the job: ");
    assertThat(run.output() + run.errors()).contains(cause).doesNotContain("passed");
    assertThat(run.status()).isNotZero();
  }

  @Test
  void errorOnEveryRankIsTheCallersToHandle() {
    Toolchain.Run run = launch(2, "mishaps indefinite");
    assertThat(run.output()).as(run.errors()).contains("caught the matrix is not Hermitian");
    assertThat(run.status()).isZero();
  }
}
