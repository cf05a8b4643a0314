package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Optional;
import org.dxter.Dxter;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private static String shown(Optional<Duration> patience) {
    StringWriter screen = new StringWriter();
    try (Progress progress = new Progress(new PrintWriter(screen), patience)) {
      Dxter.forTarget("elemental").onProgress(progress::advance).generateAll("gemm-n*");
    }
    return screen.toString();
  }

  @Test
  void barShowsOnlyOnLongRunsOnATerminal() {
    assertThat(shown(Optional.of(Duration.ZERO))).contains("searching 100%", "3/3");
    assertThat(shown(Optional.of(Duration.ofHours(1)))).isEmpty();
    assertThat(shown(Optional.empty())).isEmpty();
  }
}
