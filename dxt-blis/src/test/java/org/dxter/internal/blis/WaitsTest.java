package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.dxter.Dxter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitsTest {
  @TempDir Path folder;

  /** The scalings and waits of a seed's code, in order. */
  private String steps(String statements) throws IOException {
    String seed =
        "operation f(A: matrix[n, n], B: matrix[n, n], C: matrix[n, n]) {" + statements + "}";
    Path file = Files.writeString(folder.resolve("f.dxt"), seed);
    return Pattern.compile("(?m)^  (?:dxt_scale\\(team, \\d, (\\w)|(dxt_wait)|(for))")
        .matcher(Dxter.forTarget("blis").generate(file.toString()).code())
        .results()
        .map(m -> m.group(1) != null ? m.group(1) : m.group(2) != null ? "|" : "loop")
        .collect(joining(" "));
  }

  @Test
  void unrelatedStepsDoNotWait() throws IOException {
    assertThat(steps("A := 2 * A  B := 2 * B")).isEqualTo("A B");
  }

  @Test
  void secondWriterWaits() throws IOException {
    assertThat(steps("A := 2 * A  A := 3 * A  B := 2 * B")).isEqualTo("A | A B");
  }

  @Test
  void readerWaitsForTheWriter() throws IOException {
    assertThat(steps("A := 2 * A  C := C + A * B")).isEqualTo("A | loop");
  }

  @Test
  void nextDiagonalBlockIsFactoredBesideTheUpdate() {
    String code = Dxter.forTarget("blis").generate("chol-l").code();
    String afterErrand = code.substring(code.lastIndexOf("dxt_step_aside(team)"));
    assertThat(afterErrand.substring(0, afterErrand.indexOf("dxt_join(team)")))
        .contains("// A22_22 := A22_22 - tril(");
  }

  @Test
  void temporariesShareSlotsOnceTheyAreDoneWith() {
    String code = Dxter.forTarget("blis").generate("two-sided-trsm-l").code();
    List<String> slots =
        Pattern.compile("\\{(\\d+), DXT_SHARED")
            .matcher(code)
            .results()
            .map(m -> m.group(1))
            .toList();
    assertThat(Set.copyOf(slots).size()).isLessThan(slots.size()).isLessThan(8);
  }

  @Test
  void loopOfTheWholeTeamEndsItsIterationsTogether() {
    String code = Dxter.forTarget("blis").generate("gemm-nn").code();
    // The shared panel may not be packed again while a thread still reads it.
    assertThat(code.replaceAll("\\s+", " "))
        .containsPattern("dxt_gemm_kernel\\(self[^;]*; } dxt_wait\\(team\\); }");
  }
}
