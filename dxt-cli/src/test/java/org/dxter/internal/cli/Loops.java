package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;

/** Parallelizes or offloads C files, and runs them beside their originals. */
record Loops(Path folder) {
  static final Path SOURCES = Cli.CHECKOUT.resolve("dxt-cli/src/test/resources/parallel");
  private static final Pattern EXPECTATION = Pattern.compile("// (=>|left:) ?(.*)");

  /** Writes {@code out.c}. */
  Cli run(String command, Path source) {
    Cli run = Cli.run(command, source, "-o", folder.resolve("out.c"), "--", "-I" + SOURCES);
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  /** What a program prints, on three threads. */
  String output(Object source, String flags) {
    return new Lifts(folder)
        .shell(
            "$CC -fopenmp '-I%s' '%s' %s -lm -o program; OMP_NUM_THREADS=3 ./program 2>trace"
                .formatted(SOURCES, source, flags));
  }

  /** The verdict on the first loop of each line. */
  static Map<Integer, String> verdicts(Cli run) {
    return Pattern.compile("(?m)^.*:(\\d+): in \\w+: (.*)$")
        .matcher(run.out())
        .results()
        .collect(
            Collectors.toMap(
                each -> Integer.valueOf(each.group(1)), each -> each.group(2), (a, b) -> a));
  }

  /** Checks a report against the comments that say what each loop becomes. */
  static void requireAsCommented(Path source, Cli run) {
    List<String> lines = Lifts.read(source).lines().toList();
    Map<Integer, String> verdicts = verdicts(run);
    SoftAssertions softly = new SoftAssertions();
    for (int number = 1; number <= lines.size(); number++) {
      Matcher comment = EXPECTATION.matcher(lines.get(number - 1));
      if (comment.find()) {
        softly
            .assertThat(verdicts.get(number))
            .as("line " + number)
            .matches(comment.group(1).equals("=>") ? "(parallel|offloaded).*" : "left: .*")
            .contains(comment.group(2).split(", "));
      }
    }
    softly.assertAll();
  }
}
