package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.dxter.internal.codegen.files.Toolchain;

/** Lifts C files, and builds and runs them beside their originals. */
record Lifts(Path folder) {
  static final Path SOURCES = Cli.CHECKOUT.resolve("dxt-cli/src/test/resources/lift");
  static final String BLAS = "-lopenblas -llapacke";
  static final String DEVICE = "-I" + SOURCES.resolve("device") + " -D__CUDACC__";

  /** So small that the cases' sizes take the calls, and cross the blocks. */
  private static final String SMALL =
      "parameter least_work = 2\nblock NB = 12\nblock IB = 5 within NB\n";

  private static final Pattern EXPECTATION = Pattern.compile("// (=>|left:) (.*)");

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes {@code lifted.c}, in which the test hears of every seed that runs. */
  Cli lift(Path source, String options, String... flags) {
    List<Object> words =
        new ArrayList<>(List.of(source, "-o", folder.resolve("lifted.c"), "--", "-I" + SOURCES));
    words.addAll(List.of(flags));
    Cli run = Cli.run("lift " + options, words.toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  String small() {
    return "--kb " + Cli.write(folder, "small.dxt", SMALL);
  }

  /** Runs a line of the shell in the folder, which must succeed and print no complaint. */
  String shell(String line) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Tools.orSkip(
          () -> {
            toolchain.requireLibrary(Toolchain.Tool.CC, "stddef.h", "lapacke", "liblapacke-dev");
            return true;
          });
      Toolchain.Run run =
          toolchain.run(
              Tools.SHELL,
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

  /** For each case of a file, whether it agrees with {@code lifted.c} by calls or by loops. */
  Map<String, String> compare(Path source, String flags, String libraries) {
    build(source, "compare", flags, libraries);
    return verdicts("./compare");
  }

  /** Makes the program of a driver, from the cases of a file and from {@code lifted.c}. */
  void build(Path source, String driver, String flags, String libraries) {
    Cli.write(
        folder,
        "watched.c",
        read(folder.resolve("lifted.c"))
            .replaceAll("// \\w+(:.*)? := .*|(?=DXT_LAUNCH\\(dxt_kernel)", "fast();"));
    String compile = "$CC -fopenmp -Wno-unused-parameter '-I%s' %s ".formatted(SOURCES, flags);
    shell(
        "%s -DSIDE=0 -c '%s' -o original.o; %s -DSIDE=1 -c watched.c; %s -O2 -c '%s' -o driver.o;"
                .formatted(compile, source, compile, compile, SOURCES.resolve(driver + ".c"))
            + "%s driver.o watched.o original.o %s -lm -o %s"
                .formatted(compile, libraries, driver));
  }

  /** What a driver says of each case. */
  Map<String, String> verdicts(String command) {
    return shell("OMP_NUM_THREADS=1 " + command)
        .lines()
        .collect(Collectors.toMap(line -> line.split(" ")[0], line -> line.split(" ", 2)[1]));
  }

  /** Checks a report against the comments that say what each nest becomes. */
  static void requireAsCommented(Path source, Cli run) {
    List<String> lines = read(source).lines().toList();
    for (int number = 1; number <= lines.size(); number++) {
      Matcher comment = EXPECTATION.matcher(lines.get(number - 1));
      String place = source + ":" + number + ":";
      if (comment.find()) {
        List<String> said = run.out().lines().filter(line -> line.startsWith(place)).toList();
        assertThat(said).as(place).hasSize(1);
        String verdict = said.get(0).split(": ", 3)[2];
        assertThat(verdict).as(place).contains(comment.group(2).split(", "));
        assertThat(verdict.matches("lifted .*|left: it is \\w+, which this library lacks.*"))
            .as(said.get(0))
            .isEqualTo(comment.group(1).equals("=>"));
      }
    }
  }

  /** The cases of a file, by name. */
  static Map<String, String> cases(Path source) {
    return Pattern.compile("(?ms)^CASE\\((\\w+)\\).*?^}\n")
        .matcher(read(source))
        .results()
        .collect(
            Collectors.toMap(
                each -> each.group(1), MatchResult::group, (a, b) -> a, LinkedHashMap::new));
  }

  Path withCases(Collection<String> cases) {
    String forms = read(SOURCES.resolve("forms.c"));
    return Cli.write(
        folder, "cases.c", forms.substring(0, forms.indexOf("CASE(")) + String.join("\n", cases));
  }
}
