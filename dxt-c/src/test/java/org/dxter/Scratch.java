package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Assumptions;

/** The files of a test's folder, and the programs that are built there. */
final class Scratch {
  static final Path RESOURCES =
      Path.of(System.getProperty("dxter.checkout"), "dxt-c/src/test/resources");

  private static final Toolchain.Tool SHELL = new Toolchain.Tool("BASH", "bash", "bash");
  private static final Set<String> FOUND = ConcurrentHashMap.newKeySet();

  private Scratch() {}

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(Path folder, String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A missing library skips the test, except in CI, which installs it. */
  static void requireLibrary(String header, String library, String install) {
    if (!FOUND.contains(library)) {
      try (Toolchain toolchain = new Toolchain(System.getenv())) {
        toolchain.requireLibrary(Toolchain.Tool.CC, header, library, install);
        FOUND.add(library);
      } catch (Toolchain.Missing e) {
        assertThat(System.getenv("CI"))
            .as("CI must not skip: " + e.getMessage())
            .isNotEqualTo("true");
        System.err.println("SKIPPED a native test: it needs " + install);
        Assumptions.abort(e.getMessage());
      }
    }
  }

  /** Runs a line of the shell in a folder, which must succeed and print no complaint. */
  static String shell(Path folder, String line) {
    requireLibrary("stddef.h", "lapacke", "liblapacke-dev");
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Toolchain.Run run =
          toolchain.run(
              SHELL,
              List.of(
                  "-ec",
                  "cd \"$0\"; CC=\"${CC:-cc} -Wall -Wextra -Werror -Wno-unknown-pragmas\"; " + line,
                  "" + folder),
              Map.of("OMP_NUM_THREADS", "2", "OMP_WAIT_POLICY", "passive"));
      assertThat(run.errors()).isEmpty();
      assertThat(run.status()).isZero();
      return run.output();
    }
  }
}
