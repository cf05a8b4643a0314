package org.dxter.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/tutorial.md in an empty folder, as a new user would. */
class TutorialTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(dxt|console) ?(\\S*)\n(.*?)```");

  @TempDir static Path folder;
  private static final StringBuilder TRANSCRIPT = new StringBuilder();

  private static Toolchain.Run shell(String script) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "-ec",
                "cd \"$0\"; java=(\"$@\"); dxter() { \"${java[@]}\" \"$@\"; }; exec 2>&1; "
                    + script,
                "" + folder));
    command.addAll(Cli.JAVA);
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Map<String, String> environment = new HashMap<>(Tools.LAUNCH);
      environment.put("DXT_NUM_THREADS", "3");
      return toolchain.run(Tools.SHELL, command, environment);
    }
  }

  /** Each line that the page shows must start one that the command prints, in that order. */
  @BeforeAll
  static void follow() throws IOException {
    for (var block :
        BLOCK
            .matcher(Files.readString(Fixtures.CHECKOUT.resolve("docs/tutorial.md")))
            .results()
            .toList()) {
      if (block.group(1).equals("dxt")) {
        Fixtures.write(folder, block.group(2), block.group(3));
        continue;
      }
      for (String step : Splitter.onPattern("(?m)^\\$ ").omitEmptyStrings().split(block.group(3))) {
        Toolchain.Run run = shell(step.lines().findFirst().orElseThrow());
        assertThat(run.status()).as(step + run.output()).isZero();
        assertThat(run.output())
            .as(step)
            .matches(
                step.lines()
                    .skip(1)
                    .map(Pattern::quote)
                    .map(".*^"::concat)
                    .collect(joining("", "(?sm)", ".*")));
        TRANSCRIPT.append(run.output());
      }
    }
  }

  @Test
  void addedRuleImprovesTheLibrary() {
    assertThat(TRANSCRIPT)
        .containsPattern("chol-l: \\S+ -> \\S+ \\(-")
        .doesNotContain("(+", "warning");
    assertThat(folder.resolve("mylib/include/dxter/chol_l.hpp"))
        .content()
        .contains("gather-transposed");
  }

  @Test
  void operationAddedByTextAloneRunsOnThreadsAndOnAGrid() throws IOException {
    assertThat(Files.readAllLines(folder.resolve("root.dxt")))
        .hasSizeLessThan(40)
        .noneMatch(line -> line.contains("code"));
    Tools.requireCompiler();
    Tools.requireMpi();
    Bundle.files("programs", "root_threads.c", "root_grid.cpp")
        .forEach((name, text) -> Fixtures.write(folder, name, text));
    Toolchain.Run run =
        shell(
            """
            for f in root_threads.c root.c ridge.c dxt_*.c; do ${CC:-cc} -Wall -Wextra -Werror -c $f; done
            cc *.o -lm -pthread; ./a.out
            mpicxx -std=c++17 -Wall -Wextra -Werror -DOMPI_SKIP_MPICXX -I. root_grid.cpp -lopenblas; mpirun -n 2 ./a.out
            """);
    assertThat(run.status()).as(run.output()).isZero();
  }
}
