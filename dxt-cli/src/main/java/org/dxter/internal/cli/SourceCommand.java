package org.dxter.internal.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.CProject;
import org.dxter.CSource;
import org.dxter.DxterException;
import org.dxter.LoopNest;
import org.dxter.LoopVerdict;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on C files. The compiler's flags follow {@code --}. */
abstract class SourceCommand extends Subcommand {
  @Parameters(
      paramLabel = "FILE.c|FOLDER",
      description = "After them, -- and the compiler's flags, such as -D and -I.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-p", "--compile-commands"},
      paramLabel = "PATH",
      description = "Take files and their flags from a compile_commands.json, or from its folder.")
  @Nullable Path database;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description =
          "Write the changed file here, or the whole tree into this folder. Default: standard"
              + " output.")
  @Nullable Path output;

  @Option(names = "--in-place", description = "Write over the originals.")
  boolean inPlace;

  @Option(names = "--diff", description = "Print the changes as a patch, or write that to OUT.")
  boolean diff;

  /** Where the new texts go. */
  enum Destination {
    NOWHERE,
    STANDARD_OUTPUT,
    FILE,
    TREE,
    IN_PLACE,
    PATCH
  }

  List<String> flags() {
    List<String> all = spec.commandLine().getParseResult().originalArgs();
    return all.contains("--") ? all.subList(all.indexOf("--") + 1, all.size()) : List.of();
  }

  private List<Path> paths() {
    return words.subList(0, words.size() - flags().size()).stream().map(this::path).toList();
  }

  private Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw badUsage(new DxterException(e).getMessage());
    }
  }

  boolean isOneFile() {
    return paths().size() == 1 && !Files.isDirectory(paths().get(0));
  }

  Destination destination() {
    if (inPlace && (output != null || diff)) {
      throw badUsage("give " + (diff ? "--diff" : "-o") + " or --in-place, not both");
    } else if (diff && json && output == null) {
      throw badUsage("--diff and --json both print; name a file for the patch with -o");
    } else if (inPlace || diff) {
      return inPlace ? Destination.IN_PLACE : Destination.PATCH;
    } else if (output == null) {
      return json ? Destination.NOWHERE : Destination.STANDARD_OUTPUT;
    }
    boolean folder =
        Files.isDirectory(output) || spec.findOption("-o").stringValues().get(0).endsWith("/");
    return isOneFile() && !folder ? Destination.FILE : Destination.TREE;
  }

  /** Checks the options, before any work is done. */
  CProject project() {
    if (paths().isEmpty() && database == null) {
      throw badUsage("name a C file or a folder before --, or give -p");
    }
    CProject project = CProject.of(paths());
    project = database == null ? project : project.compileCommands(database);
    return switch (destination()) {
      case TREE -> project.without(requireNonNull(output));
      case IN_PLACE, PATCH -> project;
      case NOWHERE, STANDARD_OUTPUT, FILE -> isOneFile() ? project.keepingHeaders() : project;
    };
  }

  void refuseRules() {
    if (!knowledge.isEmpty() || !without.isEmpty()) {
      throw badUsage("--kb and --without are for the rules of lifting, which are not used here");
    }
  }

  /** Standard output can take only one file that is to be compiled. */
  void refuseSeveralPrinted() {
    if (destination() == Destination.STANDARD_OUTPUT && !isOneFile()) {
      throw badUsage("several files need -o FOLDER, --in-place or --diff");
    }
  }

  /** Nothing is written unless all can be. The first is the one file, if only one is written. */
  void write(CProject project, List<CSource> sources) {
    switch (destination()) {
      case STANDARD_OUTPUT -> print(isOneFile() ? sources.stream().limit(1).toList() : sources);
      case FILE -> sources.get(0).write(requireNonNull(output));
      case TREE -> project.write(requireNonNull(output), sources);
      case IN_PLACE -> CSource.writeAll(Map.of(), sources);
      case PATCH -> {
        if (output == null) {
          out().print(project.patch(sources));
        } else {
          project.writePatch(output, sources);
        }
      }
      default -> {}
    }
  }

  /** Where a new file ends up that belongs at some place among the originals. */
  Path written(CProject project, Path file) {
    return destination() == Destination.TREE
        ? requireNonNull(output).resolve(project.root().relativize(file.toAbsolutePath()))
        : file;
  }

  private void print(List<CSource> sources) {
    for (CSource each : sources) {
      String name = ("" + each.file()).replaceAll("[\\r\\n]", " ");
      out().print((sources.size() > 1 ? "// ==== " + name + " ====\n" : "") + each.text());
    }
  }

  /** A line for each loop, which goes to standard error if code or a patch is printed. */
  void report(Object data, Stream<String> lines) {
    if (!inPlace && output == null && !json) {
      lines.forEach(this::tell);
    } else {
      report(data, lines.toList());
    }
  }

  static String line(LoopVerdict loop, String changed) {
    return format(
            "%s:%d: in %s: %s",
            loop.file(),
            loop.line(),
            loop.function(),
            (loop.changed() ? changed + " " : "left: ") + loop.detail())
        .stripTrailing();
  }

  static String line(Path file, LoopNest nest) {
    return line(
        new LoopVerdict("" + file, nest.line(), nest.function(), nest.lifted(), nest.detail()),
        "lifted to");
  }
}
