package org.dxter.internal.cli;

import org.dxter.Dxter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of an instruction set. */
final class IsaOption {
  @Option(
      names = "--isa",
      paramLabel = "NAME",
      description =
          "The instruction set, for c: portable, avx2, avx512 or neon. Default: portable.")
  @Nullable String name;

  Dxter applyTo(Dxter dxter) {
    return name == null ? dxter : dxter.isa(name);
  }
}
