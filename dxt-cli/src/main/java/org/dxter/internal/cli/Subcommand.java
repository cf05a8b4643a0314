package org.dxter.internal.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Strings;
import com.google.errorprone.annotations.FormatMethod;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.DxterException;
import org.dxter.Lifter;
import org.dxter.Verdict;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What all commands share: the rules in force, and where to print. */
abstract class Subcommand implements Callable<Integer> {
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;

  @Option(
      names = "--kb",
      paramLabel = "PATH",
      description = "Add the rules and seeds of a .dxt file or folder.")
  List<Path> knowledge = new ArrayList<>();

  @Option(
      names = "--without",
      paramLabel = "RULE",
      split = ",",
      description = "Switch a rule off. A * stands for any text.")
  List<String> without = new ArrayList<>();

  @Option(names = "--json", description = "Report in JSON.")
  boolean json;

  /** A target with a slash in its name is a folder of the user's. */
  Dxter dxter(String target) {
    Dxter dxter = target.contains("/") ? Dxter.forTarget(folder(target)) : Dxter.forTarget(target);
    for (Path path : knowledge) {
      dxter = dxter.knowledge(path);
    }
    for (String rule : without) {
      dxter = dxter.without(rule);
    }
    return dxter;
  }

  private static Path folder(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new DxterException(e);
    }
  }

  Lifter lifter(String target) {
    Lifter lifter = Lifter.forTarget(target);
    for (Path path : knowledge) {
      lifter = lifter.knowledge(path);
    }
    for (String rule : without) {
      lifter = lifter.without(rule);
    }
    return lifter;
  }

  /** The target that was named, or else all. The user's rules are written for one. */
  List<String> targets(@Nullable String named) {
    List<String> all = Dxter.targets();
    if (named == null && !(knowledge.isEmpty() && without.isEmpty())) {
      throw badUsage("--kb and --without need a --target: " + String.join(" or ", all));
    }
    return named == null ? all : List.of(named);
  }

  CommandLine.ParameterException badUsage(String message) {
    return new CommandLine.ParameterException(spec.commandLine(), message);
  }

  PrintWriter out() {
    return spec.commandLine().getOut();
  }

  void tell(String message) {
    spec.commandLine().getErr().println(message);
  }

  /** Prints the data under {@code --json}, and otherwise the lines. */
  void report(Object data, List<String> lines) {
    if (!json) {
      lines.forEach(out()::println);
    } else {
      out().println(Json.of(data));
    }
  }

  /** Rows of cells as lines, with the columns lined up. */
  static List<String> table(List<List<String>> rows) {
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : rows) {
      IntStream.range(0, row.size()).forEach(i -> widths.merge(i, row.get(i).length(), Math::max));
    }
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> Strings.padEnd(row.get(i), widths.getOrDefault(i, 0), ' '))
                    .collect(joining("  "))
                    .stripTrailing())
        .toList();
  }

  @FormatMethod
  static String format(String text, Object... values) {
    return String.format(Locale.ROOT, text, values);
  }

  /** Rules that are used more often, and less. */
  static String rules(List<String> gained, List<String> lost) {
    String rules =
        Stream.concat(gained.stream().map("+"::concat), lost.stream().map("-"::concat))
            .collect(joining(" "));
    return rules.isEmpty() ? "the same rules" : rules;
  }

  static int status(Collection<Verdict> verdicts) {
    return verdicts.stream().allMatch(Verdict::passed) ? Main.OK : Main.CHECK_FAILED;
  }

  /** A class of its own, so that Jackson is loaded only when it is needed. */
  private static final class Json {
    static String of(Object data) {
      try {
        return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(data);
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
