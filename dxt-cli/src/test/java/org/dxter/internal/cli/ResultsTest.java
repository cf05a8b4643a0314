package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.dxter.Dxter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResultsTest {
  static Stream<String> files() {
    return Dxter.forTarget("blis").seeds().stream()
        .flatMap(
            seed -> Stream.of("elemental/" + seed.name() + ".hpp", "blis/" + seed.name() + ".c"));
  }

  @ParameterizedTest
  @MethodSource("files")
  void isWhatTheSearchFindsToday(String file) {
    String[] parts = file.split("[/.]");
    assertThat(Cli.CHECKOUT.resolve("results/" + file))
        .as("stale; run ./dxter gen %s --target=%s -o results/%s", parts[1], parts[0], file)
        .hasContent(Dxter.forTarget(parts[0]).generate(parts[1]).code());
  }
}
