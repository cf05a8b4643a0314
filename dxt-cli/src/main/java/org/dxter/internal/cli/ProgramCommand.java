package org.dxter.internal.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.CSource;
import org.dxter.LoopVerdict;

/** A command on the files of one C program, which gives a new text for each. */
abstract class ProgramCommand extends SourceCommand {
  /** Checks the options, before any work is done. */
  List<Path> program() {
    List<Path> files = files();
    if (!knowledge.isEmpty() || !without.isEmpty()) {
      requireRules();
    }
    if (inPlace && output != null) {
      throw badUsage("give -o or --in-place, not both");
    } else if (output != null
        && files.stream().map(Path::getFileName).distinct().count() < files.size()) {
      throw badUsage("two files have one name, and cannot go into one folder; use --in-place");
    }
    return files;
  }

  void requireRules() {
    throw badUsage("--kb and --without are for the rules of lifting, which are not used here");
  }

  boolean printsCode() {
    return !inPlace && output == null && !json;
  }

  /** With several files, -o names a folder. */
  Optional<Path> destination(Path file) {
    return inPlace
        ? Optional.of(file)
        : Optional.ofNullable(output)
            .map(
                path ->
                    files().size() > 1 || Files.isDirectory(path)
                        ? path.resolve(file.getFileName())
                        : path);
  }

  /** Nothing is written unless all can be. The companions have places of their own. */
  void write(Map<Path, CSource> sources, Map<Path, CSource> companions) {
    if (printsCode()) {
      sources.forEach(
          (file, source) ->
              out()
                  .print(
                      (sources.size() > 1
                              ? "// ==== " + ("" + file).replaceAll("[\\r\\n]", " ") + " ====\n"
                              : "")
                          + source.text()));
    } else if (inPlace || output != null) {
      Map<Path, CSource> all = new LinkedHashMap<>(companions);
      sources.forEach(
          (file, source) ->
              destination(file).filter(each -> !inPlace).ifPresent(each -> all.put(each, source)));
      CSource.writeAll(all, inPlace ? sources.values() : List.of());
    }
  }

  /** A line for each loop, which goes to standard error if the code does not. */
  void report(Object data, Stream<String> lines) {
    if (printsCode()) {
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
}
