package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.Race;
import org.dxter.SeedInfo;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Output;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the threaded library as programs do. */
@Order(1) // It takes the longest, and would otherwise end alone.
class ThreadedLibraryTest extends PreloadedLibrary {
  @Test
  void everyWinnerOfEverySeedIsRight() {
    String output = shell("ctest --test-dir build -V");
    for (SeedInfo seed : Fixtures.librarySeeds("blis")) {
      assertThat(output).contains("\t" + seed.name() + " shape 1\t2 to 7 threads\tpass\t");
    }
  }

  /** A wish for kernels that the processor lacks gives the best that it has. */
  @ParameterizedTest
  @CsvSource({"avx512, 1, 16800", "avx2, 16801, 25200", "portable, 25201, 42000"})
  void agreesWithTheReferenceOnHardData(String kernels, String firstSeed, String lastSeed) {
    Output.writeAll(
        project.resolve("reference"),
        Bundle.files(
            "programs/reference",
            "main.c",
            "problem.h",
            "data.h",
            "routines.h",
            "calls.h",
            "verdicts.h"));
    String output =
        shell(
            """
            cc $1 -O2 reference/main.c -ldl -lm -o against_reference
            DXT_KERNELS=$3 ./against_reference build/libdxtblas.so \\
              $2/blas/libblas.so.3 $2/lapack/liblapack.so.3 $4 $5
            """,
            STRICT,
            netlib(),
            kernels,
            firstSeed,
            lastSeed);
    assertThat(output).startsWith("0 wrong, ");
  }

  @Test
  void callersWithWideIntegersAreServedByEveryName() {
    if (!Files.exists(Path.of(netlib(), "lapack64/liblapack64.so.3"))) {
      Tools.missing("install libblas64-3 and liblapack64-3");
    }
    Output.writeAll(project, Bundle.files("programs", "wide_integers.c"));
    String output =
        shell(
            """
            wide="$1/lapack64/liblapack64.so.3 $1/blas64/libblas64.so.3"
            cc wide_integers.c $wide -o wide
            cc -shared -fPIC wide_integers.c $wide -o wide.so
            cc -DHOST wide_integers.c $1/blas/libblas.so.3 -ldl -o host
            export DXT_VERBOSE=1
            LD_PRELOAD=$PWD/build/libdxtblas.so ./wide 2>served
            LD_PRELOAD=$PWD/build/libdxtblas.so ./host ./wide.so 2>>served
            for prefix in "" scipy_; do
              cc -rdynamic "-DNAME(x)=${prefix:+$prefix##}x##_64_" "-DC_NAME(x)=${prefix:+$prefix##}x##64_" \\
                wide_integers.c -Lbuild -ldxtblas -o renamed
              LD_LIBRARY_PATH=build ./renamed 2>>served
            done
            grep -cE '^  dgesv +2 calls +[0-9.]+ s$' served
            """,
            netlib());
    String solved = "0: 3 3 3, 1 2 3, 1 2 3, 5 5 4, DGESV 2, DTRSM 5, -2";
    assertThat(output.lines()).containsExactly(solved, "3, " + solved, solved, solved, "4");
  }

  @Test
  void usersOwnExportKeepsItsConventions() {
    Output.writeAll(project, Bundle.files("programs", "own_export.c"));
    String output =
        shell(
            "cc $1 own_export.c -Lbuild -ldxtblas -o own; LD_LIBRARY_PATH=build ./own 2>&1",
            STRICT);
    assertThat(output.lines())
        .containsExactly(
            "dxtblas: argument 2 of MY_ZUPDATE has an illegal value",
            "dxtblas: argument 7 of MY_ZUPDATE has an illegal value",
            "dxtblas: argument 9 of MY_ZUPDATE has an illegal value",
            "-2 -7 -9, 0 16777218, 0 3+1i 1+0i 5+0i 3+4i");
  }

  @Test
  void tellsWhatItServedOnlyIfAsked() {
    String run = "LD_PRELOAD=$PWD/build/libdxtblas.so /bin/true 2>&1";
    assertThat(shell(run)).isEmpty();
    assertThat(shell("DXT_VERBOSE=1 " + run)).isEqualTo("dxtblas served true no calls.\n");
  }

  /** A stand-in has the names by which the wheels of NumPy and SciPy tell their thread counts. */
  @ParameterizedTest
  @CsvSource({"scipy_, 64_", "scipy_, ''", "'', 64_"})
  void renamedOpenBlasLimitsTheThreads(String prefix, String suffix) {
    Output.writeAll(project, Bundle.files("programs", "renamed_openblas.c"));
    String workers =
        shell(
            """
            cc -shared -fPIC -DCOUNT=$1openblas_get_num_threads$2 -DTHREADED=$1openblas_get_parallel$2 \\
              renamed_openblas.c -o libsome_openblas.so
            cc renamed_openblas.c -Lbuild -ldxtblas -ldl -o limited
            DXT_NUM_THREADS= OMP_NUM_THREADS=3 LD_LIBRARY_PATH=build ./limited
            """,
            prefix,
            suffix);
    assertThat(workers)
        .isEqualTo("1 " + Math.min(2, Runtime.getRuntime().availableProcessors()) + "\n");
  }

  /** NumPy loads OpenBLAS after this library, and keeps its symbols from it. */
  @Test
  void threadpoolctlLimitsTheThreads() {
    Tools.requirePython("numpy", "numpy");
    Tools.requirePython("threadpoolctl", "threadpoolctl.py");
    String workers =
        shell(
            """
            unset DXT_NUM_THREADS
            OMP_NUM_THREADS=2 LD_LIBRARY_PATH=$1/openblas-openmp LD_PRELOAD=$PWD/build/libdxtblas.so \
              /usr/bin/python3 under_threadpoolctl.py
            """,
            netlib());
    int usual = Math.min(2, Runtime.getRuntime().availableProcessors()) - 1;
    assertThat(workers).isEqualTo("0\n0\n" + usual + "\n");
  }

  @Test
  void everyRoutineIsRightWithoutMemory() {
    String output =
        shell(
            """
            cc -O1 -Iruntime starved.c build/CMakeFiles/dxtblas_objects.dir/*/*.o \
              -Wl,--wrap=dxt_run -lm -ldl -pthread -o starved
            ./starved; DXT_KERNELS=portable ./starved
            """);
    assertThat(output).isEqualTo("passed\npassed\n");
  }

  /** Of the routines, which are all printed alike, the longest stand for the rest. */
  @Test
  void clangCompilesItCleanly() {
    if (shell("command -v clang-14 || true").isEmpty()) {
      Tools.missing("install clang-14");
    }
    String command =
        """
        cmake -S . -B clang -DCMAKE_C_COMPILER=clang-14 >/dev/null
        includes=$(sed -n 's/^C_INCLUDES = //p' clang/CMakeFiles/dxtblas_objects.dir/flags.make)
        clang-14 -std=gnu11 $1 -fsyntax-only $includes runtime/*.c abi/*.c $(ls -S src/*.c | head -n 10) 2>&1
        """;
    assertThat(shell(command, STRICT)).isEmpty();
  }

  @Test
  void installedLibraryKeepsTheConventions() {
    Fixtures.write(
        project,
        "CMakeLists.caller",
        """
        cmake_minimum_required(VERSION 3.16)
        project(caller C)
        find_package(dxtblas 2 QUIET)
        if(dxtblas_FOUND)
          message(FATAL_ERROR "version ${dxtblas_VERSION} passes for 2")
        endif()
        find_package(dxtblas 1.0 REQUIRED)
        add_executable(main ../conventions.c)
        target_link_libraries(main dxtblas::dxtblas m)
        """);
    String output =
        shell(
            """
            cmake --install build --prefix "$PWD/installed"
            mkdir caller; cp CMakeLists.caller caller/CMakeLists.txt
            cmake -S caller -B caller/build -DCMAKE_PREFIX_PATH="$PWD/installed"
            cmake --build caller/build
            export PKG_CONFIG_PATH=$(echo installed/lib*/pkgconfig)
            cc $1 -O2 -fopenmp conventions.c $(pkg-config --cflags --libs dxtblas) -lm -o conventions
            LD_LIBRARY_PATH=$(echo installed/lib*) ./conventions
            """,
            STRICT);
    assertThat(output).endsWith("\npassed\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gemm_nn", "syrk_ln", "gemmt_utn"})
  void longProductsAreSummedOnThreads(String routine) {
    assertThat(project.resolve("src/dxter_" + routine + ".c")).content().contains("dxt_claim_part");
  }

  @ParameterizedTest
  @CsvSource({
    "gemm_nn, gemm-by-depth by DB in summing",
    "trsm_lln, trsm-var1.* by DB",
    "lu_any, look-ahead-lu by DB"
  })
  void thinCallsHaveWinnersOfTheirOwn(String routine, String step) {
    assertThat(project.resolve("src/dxter_" + routine + ".c")).content().containsPattern(step);
  }

  @Test
  void smallCallsStartNoJobAndFindEqualRows() {
    Output.writeAll(project, Bundle.files("programs", "small.c"));
    String output =
        shell(
            """
            grep -qw avx2 /proc/cpuinfo || exit 0
            cc $1 -O1 small.c build/CMakeFiles/dxtblas_objects.dir/*/*.o \
              -Wl,--wrap=dxt_run -Iruntime -lm -ldl -pthread -o small
            ./small; DXT_KERNELS=portable ./small | head -n 1
            """,
            STRICT);
    assumeThat(output).isNotEmpty();
    assertThat(output.lines())
        .containsExactly(
            "0 jobs", "info 3, and 0 exceptions", "most equal rows are found", "12 jobs");
  }

  @Test
  void staysUnderTwentyMegabytes() throws IOException {
    assertThat(Files.size(project.resolve("build/libdxtblas.so"))).isLessThan(20_000_000);
  }

  @Test
  void callsNoOtherLibrarysLevel3Routines() {
    List<String> needed = shell("nm -D --undefined-only build/libdxtblas.so").lines().toList();
    assertThat(needed)
        .anyMatch(line -> line.contains("pthread_create"))
        .noneMatch(line -> line.contains("bli_"))
        .noneMatch(line -> line.matches(".*(mm|rk|r2k|trsm|trf|tri|uum|gst)(t?_|_ex)?"));
  }

  /** OpenMP then pins the first thread, whose CPUs the others would inherit. */
  @Test
  void threadsSpreadUnderOmpProcBind() {
    Fixtures.write(
        project,
        "spread.c",
        """
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        void dgemm_();
        int main(void) {
          const int n = 600;
          const double one = 1;
          double *a = calloc(2 * n * n, sizeof *a);
          dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, a + n * n, &n);
          usleep(100000);
          char command[80];
          sprintf(command, "grep -h Cpus_allowed_list /proc/%d/task/*/status", getpid());
          return system(command);
        }
        """);
    String all = shell("grep Cpus_allowed_list /proc/self/status");
    String threads =
        shell(
            "cc spread.c -Wl,--no-as-needed -lgomp -Lbuild -ldxtblas -o spread; OMP_PROC_BIND=true"
                + " LD_LIBRARY_PATH=build ./spread");
    assertThat(threads.lines()).hasSize(3).endsWith(all.strip());
  }

  @Test
  void benchRacesTheBuiltLibrary() {
    Dxter dxter = Dxter.forTarget("blis").size(200).threads(2);
    Path built = project.resolve("build/libdxtblas.so");
    assertThat(dxter.benchLibrary(built, List.of("lu"), "" + built).get(0).entries())
        .hasSizeGreaterThan(2)
        .allMatch(Race.Entry::right)
        .filteredOn(entry -> entry.name().endsWith("libdxtblas.so"))
        .extracting(Race.Entry::setting)
        .containsExactly("threads=2");
  }

  @ParameterizedTest
  @CsvSource({"'address,undefined', '[dc]'", "thread, none"})
  void runsCleanUnderSanitizers(String sanitizer, String types) {
    String output = shell(". ./sanitized.sh", sanitizer, types);
    assertThat(output).startsWith("passed\n").contains("\tlu shape 1\t2 to 7 threads\tpass");
  }
}
