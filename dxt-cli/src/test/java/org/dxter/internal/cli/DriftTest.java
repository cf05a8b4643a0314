package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.dxter.Race;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.dla.explain.Explainer;
import org.dxter.internal.dla.generate.Bundle;
import org.dxter.internal.dla.generate.Generator;
import org.dxter.internal.dla.generate.Harness;
import org.dxter.internal.dla.generate.Settings;
import org.dxter.internal.dla.generate.Workshop;
import org.dxter.internal.dla.store.Profile;
import org.dxter.internal.elemental.Elemental;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Races on a made-up machine whose rate comes and goes. Nothing here reads a clock. */
class DriftTest {
  private static String paced;
  private static String unpaced;

  @BeforeAll
  static void run() {
    try (Workshop workshop = new Workshop(System.getenv())) {
      workshop.write(Bundle.files("harness", "harness.hpp", "probes.hpp", "rounds.hpp"));
      workshop.write(Bundle.files("programs", "drift.cpp"));
      paced =
          Toolchain.orSkip(
              () -> {
                workshop.compile(Workshop.Tool.CXX, "-std=c++17 drift.cpp -o drift");
                return workshop.run("drift", List.of("1"), Map.of()).output();
              });
      unpaced = workshop.run("drift", List.of("0"), Map.of()).output();
    }
  }

  /** With a profile that gives the yardstick its time at full rate. */
  private static Race race(String output) {
    Profile profile = new Profile("elemental", 1e-10, Map.of("per_update", 4.0), List.of());
    Generator generator =
        new Generator(new Elemental(), Settings.DEFAULT.profile(profile), List.of("chol-l"));
    return Harness.race(
        new Explainer(generator, generator.seed("chol-l"), Search.Progress.SILENT).ranked(1),
        output);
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
    Race race = race(paced);
    assertThat(race.pace()).isCloseTo(2.0 / 3, within(0.05));
    assertThat(race.entries())
        .extracting(entry -> Math.round(100 * entry.seconds() * race.pace()))
        .containsExactly(100L, 50L, 102L, 200L, 300L);
  }

  @Test
  void roundsArePairedOnlyWithoutYardstick() {
    String times = "times\tdxter\tany\tright\t1\t2\t4\ntimes\tpeer\tany\tright\t2\t8\t3\n";
    assertThat(race(times).entries().get(1).ratio()).isEqualTo(2);
    assertThat(race(times + "probe\ty\t1\tflop=1\n").entries().get(1).ratio()).isEqualTo(1.5);
  }

  @Test
  void withoutYardstickTheTimesAreAsMeasured() {
    Race race = race(unpaced);
    assertThat(race.pace()).isNull();
    assertThat(race.entries().get(0).seconds()).isIn(1.0, 2.0);
  }

  @Test
  void onlyRunnersUpFarBehindTheWinnerLeave() {
    assertThat(roundsRun(paced)).containsExactly(21L, 21L, 21L, 5L, 21L);
  }
}
