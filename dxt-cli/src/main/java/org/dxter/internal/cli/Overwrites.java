package org.dxter.internal.cli;

import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** Refuses a command line on which a file to write is one that another option names. */
final class Overwrites {
  private static final ImmutableSet<String> OUTPUTS =
      ImmutableSet.of("--output", "--header", "--space", "--html", "--dot", "--chart");

  private record Named(String option, Path file) {}

  private Overwrites() {}

  static void refuse(CommandLine.ParseResult command) {
    List<Named> files =
        command.matchedOptionsSet().stream()
            .filter(option -> option.auxiliaryTypes()[0] == Path.class)
            .flatMap(
                option ->
                    option.stringValues().stream()
                        .map(text -> new Named(option.longestName(), Path.of(text))))
            .toList();
    for (Named output : files) {
      for (Named other : files) {
        if (OUTPUTS.contains(output.option())
            && !other.option().equals(output.option())
            && isSame(output.file(), other.file())) {
          throw new CommandLine.ParameterException(
              command.commandSpec().commandLine(),
              "%s: %s would overwrite the file of %s; name another"
                  .formatted(output.file(), output.option(), other.option()));
        }
      }
    }
  }

  /** Folders may be shared, and so may devices. */
  private static boolean isSame(Path one, Path other) {
    try {
      return Files.exists(one)
          ? Files.isRegularFile(one) && Files.isSameFile(one, other)
          : one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    } catch (IOException absent) {
      return false;
    }
  }
}
