package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.Supplier;
import org.dxter.MissingToolException;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Assumptions;

/** A missing compiler or library skips a native test, except in CI, which installs them. */
final class Tools {
  static final boolean REQUIRED = "true".equals(System.getenv("CI"));

  static final Toolchain.Tool CMAKE = new Toolchain.Tool("CMAKE", "cmake", "cmake");
  static final Toolchain.Tool SHELL = new Toolchain.Tool("BASH", "bash", "bash");
  static final Toolchain.Tool CHROMIUM = new Toolchain.Tool("CHROMIUM", "chromium", "chromium");
  static final Toolchain.Tool MPICXX = new Toolchain.Tool("MPICXX", "mpicxx", "libopenmpi-dev");
  static final Toolchain.Tool MPIRUN = new Toolchain.Tool("MPIRUN", "mpirun", "openmpi-bin");
  static final Map<String, String> LAUNCH =
      Map.of(
          "OMP_NUM_THREADS", "1",
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_rmaps_base_oversubscribe", "1",
          "OMPI_MCA_mpi_yield_when_idle", "1");

  private Tools() {}

  static <T> T orSkip(Supplier<T> action) {
    try {
      return action.get();
    } catch (MissingToolException | Toolchain.Missing e) {
      return missing(e.getMessage());
    }
  }

  static <T> T missing(String reason) {
    assertThat(REQUIRED).as("CI must not skip: " + reason).isFalse();
    System.err.println("SKIPPED a native test: " + reason.lines().findFirst().orElseThrow());
    return Assumptions.abort(reason);
  }
}
