package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dxter.testing.Tools.orSkip;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What native checks and races report. */
class HarnessTest {
  @TempDir Path folder;

  @Test
  void driversSeeEachWrongResultAndEachStrayWrite() {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      toolchain.write(Bundle.files("harness", "harness.hpp", "problem.hpp"));
      toolchain.write(Bundle.files("programs", "comparison.cpp"));
      Toolchain.Run run =
          orSkip(
              () -> {
                toolchain.compile(Toolchain.Tool.CXX, "-std=c++17 comparison.cpp -o comparison");
                return toolchain.run("comparison", List.of(), Map.of());
              });
      assertThat(run.output()).isEqualTo("passed\n");
    }
  }

  @Test
  void chartShowsEachRaceAgainstItsFastestPeer() {
    Race.Entry ours = new Race.Entry("dxter", "threads=2", 1, 60, 1, true, null);
    Race.Entry slow = new Race.Entry("slow", "threads=2", 3, 20, 3, true, null);
    Race.Entry fast = new Race.Entry("/lib/<fast>.so", "threads=2", 1.5, 40, 1.5, true, null);
    Race race =
        new Race("chol-l", 'd', Map.of("n", 9L), List.of(ours, slow, fast), List.of(), null);
    Race.writeChart(List.of(race), folder.resolve("race.svg"));
    assertThat(folder.resolve("race.svg"))
        .content()
        .contains("chol-l", "1.50×", "&lt;fast&gt;")
        .doesNotContain("slow", "/lib");
  }
}
