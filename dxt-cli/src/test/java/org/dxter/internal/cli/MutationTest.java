package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes a word or two in the built-in files, which must then give code or a clear refusal. */
@Isolated("it moves dxter's home")
class MutationTest {
  private static final int MUTANTS = Integer.getInteger("mutants", 25);
  private static final Pattern WORD = Pattern.compile("\"[^\"\n]*\"|[\\w-]+|:=|=>|\\S");

  @TempDir Path home;

  private static String mutate(String text, Random random) {
    List<MatchResult> words = WORD.matcher(text).results().toList();
    MatchResult victim = words.get(random.nextInt(words.size()));
    // A word of the same sort is the likeliest to get past the parser.
    List<String> alike =
        words.stream()
            .map(MatchResult::group)
            .filter(
                word ->
                    Character.getType(word.charAt(0))
                        == Character.getType(victim.group().charAt(0)))
            .toList();
    String other =
        switch (random.nextInt(10)) {
          case 0 -> "";
          case 1 ->
              List.of("0", "1e300", "int", "*/", "A'", "inv(A)", "0.5").get(random.nextInt(7));
          default -> alike.get(random.nextInt(alike.size()));
        };
    return text.substring(0, victim.start()) + other + text.substring(victim.end());
  }

  @ParameterizedTest
  @CsvSource({"elemental, dla elemental", "blis, dla blis"})
  void mutatedFileNeverGivesAStackTraceOrAHang(String target, String folders) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String folder : (folders.replaceAll("\\w+", "knowledge-bases/$0") + " seeds").split(" ")) {
      Files.createDirectories(home.resolve(folder));
      for (File file : Fixtures.CHECKOUT.resolve(folder).toFile().listFiles()) {
        files.add(
            Fixtures.write(
                home.resolve(folder),
                file.getName(),
                Files.readString(file.toPath()).replaceAll("(\"[^\"\n]*\")|#.*", "$1")));
      }
    }
    files.removeIf(
        file -> file.startsWith(home.resolve("seeds")) && !file.endsWith("programs.dxt"));
    Collections.sort(files);
    Multiset<Integer> statuses = HashMultiset.create();
    System.setProperty("dxter.home", "" + home);
    try {
      for (int number = 0; number < MUTANTS; number++) {
        Random random = new Random(number * 0x9E3779B97F4A7C15L);
        Path file = files.get(random.nextInt(files.size()));
        String clean = Files.readString(file);
        Files.writeString(file, mutate(clean, random));
        String line =
            List.of(
                    "verify kalman-update",
                    "verify lu",
                    "explain weighted-gram",
                    "verify triinv-l",
                    "check *-var1")
                .get(number % 5);
        Cli run =
            assertTimeoutPreemptively(
                Duration.ofMinutes(2), () -> Cli.run(line + " --debug --target=" + target));
        assertThat(run.status())
            .as("mutant " + number + " of " + file + ": " + run.err())
            .isLessThanOrEqualTo(2);
        statuses.add(run.status());
        Files.writeString(file, clean);
      }
    } finally {
      System.clearProperty("dxter.home");
    }
    assertThat(statuses).contains(0, 2);
  }
}
