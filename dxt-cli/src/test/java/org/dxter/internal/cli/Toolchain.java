package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Supplier;
import org.dxter.MissingToolException;
import org.dxter.internal.dla.generate.Workshop;
import org.junit.jupiter.api.Assumptions;

/** A missing compiler or library skips a native test, except in CI, which installs them. */
final class Toolchain {
  static final boolean REQUIRED = "true".equals(System.getenv("CI"));

  private Toolchain() {}

  static <T> T orSkip(Supplier<T> action) {
    try {
      return action.get();
    } catch (MissingToolException | Workshop.Missing e) {
      return missing(e.getMessage());
    }
  }

  static <T> T missing(String reason) {
    assertThat(REQUIRED).as("CI must not skip: " + reason).isFalse();
    System.err.println("SKIPPED a native test: " + reason.lines().findFirst().orElseThrow());
    return Assumptions.abort(reason);
  }
}
