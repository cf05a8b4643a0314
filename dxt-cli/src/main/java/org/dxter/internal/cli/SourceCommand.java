package org.dxter.internal.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.CSource;
import org.dxter.DxterException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on C files. The compiler's flags follow {@code --}. */
abstract class SourceCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE.c",
      description = "After the files, -- and the compiler's flags, such as -D and -I.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT.c",
      description =
          "Write the changed file here, or several into this folder. Default: standard output.")
  @Nullable Path output;

  @Option(names = "--in-place", description = "Write it over the original.")
  boolean inPlace;

  List<String> flags() {
    List<String> all = spec.commandLine().getParseResult().originalArgs();
    return all.contains("--") ? all.subList(all.indexOf("--") + 1, all.size()) : List.of();
  }

  List<Path> files() {
    if (words.size() == flags().size()) {
      throw badUsage("name a C file before --");
    }
    return words.subList(0, words.size() - flags().size()).stream().map(this::path).toList();
  }

  private Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw badUsage(new DxterException(e).getMessage());
    }
  }

  Path file() {
    if (files().size() > 1) {
      throw badUsage("name one C file; the compiler's flags go after --");
    } else if (inPlace && output != null) {
      throw badUsage("give -o or --in-place, not both");
    }
    return files().get(0);
  }

  /** Where the changed file goes, unless to standard output. */
  Optional<Path> destination() {
    return inPlace ? Optional.of(file()) : Optional.ofNullable(output);
  }

  void write(CSource source) {
    if (inPlace) {
      source.overwriteOriginal();
    } else if (output != null) {
      source.write(output);
    } else {
      out().print(source.text());
    }
  }
}
