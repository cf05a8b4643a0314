package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/**
 * Builds the project that {@code lib --target=blis} writes, as a user would, and runs scripts in
 * it.
 */
abstract class BuiltLibrary {
  static final String STRICT = "-Wall -Wextra -Werror";

  @TempDir static Path project;

  @BeforeAll
  static void generateAndBuild() {
    Dxter.forTarget("blis")
        .knowledge(
            "mine",
            """
            export "my_[sz]update"(m, n <= m, alpha: scalar, X: matrix[m, n], beta: scalar real,
                C: matrix[m, m], ld(C), work, lwork(16_777_216 + n), info) {
              gemm-nc(alpha, X, X, beta, C)
            }
            """)
        .regenerate(project);
    Output.writeAll(
        project,
        Bundle.files(
            "programs",
            "conventions.c",
            "driver.c",
            "eigenvalues.py",
            "hard_factorizations.py",
            "hard_matrices.py",
            "hard_reductions.py",
            "sanitized.sh",
            "starved.c",
            "through_numpy.py",
            "under_threadpoolctl.py"));
    Tools.requireCompiler();
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      String build = "" + project.resolve("build");
      Tools.cmake(
          toolchain,
          "-S",
          "" + project,
          "-B",
          build,
          "-DDXTBLAS_BUILD_TESTS=ON",
          "-DCMAKE_C_FLAGS=" + STRICT,
          "-DCMAKE_CXX_FLAGS=" + STRICT);
      Tools.cmake(toolchain, "--build", build, "-j", "2");
    }
  }

  /** What a script prints when run in the project's folder. It must succeed. */
  static String shell(String script, String... arguments) {
    return Tools.shell(project, Map.of("DXT_NUM_THREADS", "3"), script, arguments).output();
  }

  /** The folder in which Debian keeps Netlib's own libraries and testers. */
  static String netlib() {
    String folder = "/usr/lib/" + shell("cc -print-multiarch").strip();
    boolean there =
        Files.exists(Path.of(folder, "blas/xblat3d"))
            && Files.exists(Path.of(folder, "lapack/xlintstd"));
    return there ? folder : Tools.missing("install libblas-test and liblapack-test");
  }

  /** What a command prints with the library preloaded, after checking that it served some names. */
  static String preloaded(String command, String... names) {
    String output =
        shell(
            "rm -f bound.*; LD_LIBRARY_PATH=$1/blas:$1/lapack LD_PRELOAD=$PWD/build/libdxtblas.so"
                + " LD_DEBUG=bindings LD_DEBUG_OUTPUT=bound "
                + command,
            netlib());
    String served = shell("grep -h ' to [^ ]*libdxtblas' bound.*");
    assertThat(names).allMatch(name -> served.contains("`" + name + "'"));
    return output;
  }
}
