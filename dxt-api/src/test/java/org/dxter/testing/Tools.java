package org.dxter.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dxter.testing.Tools.orSkip;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.dxter.MissingToolException;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Assumptions;

/** A missing compiler or library skips a native test, except in CI, which installs them. */
public final class Tools {
  public static final boolean REQUIRED = "true".equals(System.getenv("CI"));

  public static final Toolchain.Tool CMAKE = new Toolchain.Tool("CMAKE", "cmake", "cmake");
  public static final Toolchain.Tool SHELL = new Toolchain.Tool("BASH", "bash", "bash");
  public static final Toolchain.Tool CHROMIUM =
      new Toolchain.Tool("CHROMIUM", "chromium", "chromium");
  public static final Toolchain.Tool MPICXX =
      new Toolchain.Tool("MPICXX", "mpicxx", "libopenmpi-dev");
  public static final Toolchain.Tool MPIRUN = new Toolchain.Tool("MPIRUN", "mpirun", "openmpi-bin");
  public static final Map<String, String> LAUNCH =
      Map.of(
          "OMP_NUM_THREADS", "1",
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_rmaps_base_oversubscribe", "1",
          "OMPI_MCA_mpi_yield_when_idle", "1");

  private static final Toolchain.Tool CTEST = new Toolchain.Tool("CTEST", "ctest", "cmake");
  private static final Set<String> FOUND = ConcurrentHashMap.newKeySet();

  private Tools() {}

  public static <T> T orSkip(Supplier<T> action) {
    try {
      return action.get();
    } catch (MissingToolException | Toolchain.Missing e) {
      return missing(e.getMessage());
    }
  }

  public static <T> T missing(String reason) {
    assertThat(REQUIRED).as("CI must not skip: " + reason).isFalse();
    System.err.println("SKIPPED a native test: " + reason.lines().findFirst().orElseThrow());
    return Assumptions.abort(reason);
  }

  public static void require(Toolchain.Tool tool, String header, String library, String install) {
    if (!FOUND.contains(header + library)) {
      try (Toolchain toolchain = new Toolchain(System.getenv())) {
        toolchain.requireLibrary(tool, header, library, install);
        FOUND.add(header + library);
      } catch (Toolchain.Missing e) {
        missing(e.getMessage());
      }
    }
  }

  public static void requireCompiler() {
    require(Toolchain.Tool.CC, "pthread.h", "m", "gcc");
  }

  public static void requireMpi() {
    require(MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
  }

  public static void requirePython(String module, String file) {
    if (!Files.exists(Path.of("/usr/lib/python3/dist-packages", file))) {
      missing("install python3-" + module);
    }
  }

  /** Runs a script in a folder, which must succeed. */
  public static Toolchain.Run shell(
      Path folder, Map<String, String> variables, String script, String... arguments) {
    List<String> command = new ArrayList<>(List.of("-ec", "cd \"$0\"; " + script, "" + folder));
    command.addAll(List.of(arguments));
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Toolchain.Run run = toolchain.run(SHELL, command, variables);
      assertThat(run.status()).as(run.output() + run.errors()).isZero();
      return run;
    }
  }

  /** What a script prints that runs OpenMP programs with LAPACKE. It must not complain. */
  public static String quietShell(Path folder, String script) {
    require(Toolchain.Tool.CC, "stddef.h", "lapacke", "liblapacke-dev");
    Toolchain.Run run =
        shell(folder, Map.of("OMP_NUM_THREADS", "2", "OMP_WAIT_POLICY", "passive"), script);
    assertThat(run.errors()).isEmpty();
    return run.output();
  }

  /** Runs CMake, which must succeed. */
  public static void cmake(Toolchain toolchain, String... arguments) {
    Toolchain.Run run = orSkip(() -> toolchain.run(CMAKE, List.of(arguments), Map.of()));
    assertThat(run.status()).as(run.errors()).isZero();
  }

  /** Configures and builds a project that uses MPI, and gives what ctest prints. */
  public static Toolchain.Run buildAndTest(Path project) {
    requireMpi();
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      build(toolchain, project, toolchain.path("build"));
      return ctest(toolchain, toolchain.path("build"));
    }
  }

  /** Builds it without optimization, and with warnings as errors. */
  public static void build(Toolchain toolchain, Path project, Path folder, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "-S",
                "" + project,
                "-B",
                "" + folder,
                "-DCMAKE_BUILD_TYPE=None",
                "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"));
    command.addAll(List.of(options));
    cmake(toolchain, command.toArray(String[]::new));
    cmake(toolchain, "--build", "" + folder, "-j", "2");
  }

  public static Toolchain.Run ctest(Toolchain toolchain, Path folder) {
    return toolchain.run(CTEST, List.of("--test-dir", "" + folder, "-V"), LAUNCH);
  }
}
