package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.codegen.driver.Timings;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Races on a made-up machine whose rate comes and goes. Nothing here reads a clock. */
class DriftTest {
  private static String paced;
  private static String unpaced;

  @BeforeAll
  static void run() {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      toolchain.write(Bundle.files("harness", "harness.hpp", "probes.hpp", "rounds.hpp"));
      toolchain.write(Bundle.files("programs", "drift.cpp"));
      paced =
          Tools.orSkip(
              () -> {
                toolchain.compile(Toolchain.Tool.CXX, "-std=c++17 drift.cpp -o drift");
                return toolchain.run("drift", List.of("1"), Map.of()).output();
              });
      unpaced = toolchain.run("drift", List.of("0"), Map.of()).output();
    }
  }

  /** With a profile that gives the yardstick its time at full rate. */
  private static Timings race(String output) {
    return Timings.read(
        output, Optional.of(new Profile("elemental", 1e-10, Map.of("per_update", 4.0), List.of())));
  }

  private static double secondRatio(String output) {
    Timings race = race(output);
    return race.ratio(race.best().values().asList().get(1));
  }

  private static List<Long> roundsRun(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith("times"))
        .map(line -> line.chars().filter(c -> c == '\t').count() - 3)
        .toList();
  }

  @Test
  void yardstickGivesTheTimesAtTheTunedRate() {
    Timings race = race(paced);
    double pace = race.pace().orElseThrow();
    assertThat(pace).isCloseTo(2.0 / 3, within(0.05));
    assertThat(race.best().values())
        .extracting(lap -> Math.round(100 * lap.seconds() * pace))
        .containsExactly(100L, 50L, 102L, 200L, 300L);
  }

  @Test
  void roundsArePairedOnlyWithoutYardstick() {
    String times = "times\tdxter\tany\tright\t1\t2\t4\ntimes\tpeer\tany\tright\t2\t8\t3\n";
    assertThat(secondRatio(times)).isEqualTo(2);
    assertThat(secondRatio(times + "probe\ty\t1\tflop=1\n")).isEqualTo(1.5);
  }

  @Test
  void lapHasTheBlockSizeOfItsSetting() {
    String output = "block\tb\t96\ntimes\tdxter\ta\tright\t2\ntimes\tdxter\tb\tright\t1\n";
    assertThat(race(output).best().values()).extracting(Timings.Lap::block).containsExactly(96);
  }

  @Test
  void withoutYardstickTheTimesAreAsMeasured() {
    Timings race = race(unpaced);
    assertThat(race.pace()).isEmpty();
    assertThat(race.best().values().asList().get(0).seconds()).isIn(1.0, 2.0);
  }

  @Test
  void onlyRunnersUpFarBehindTheWinnerLeave() {
    assertThat(roundsRun(paced)).containsExactly(21L, 21L, 21L, 5L, 21L);
  }
}
