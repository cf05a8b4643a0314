package org.dxter.internal.codegen.driver;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.store.Profile;
import org.junit.jupiter.api.Test;

class TuningTest {
  @Test
  void fitRecoversThePricesBehindSomeTimings() {
    String probes =
        IntStream.rangeClosed(1, 6)
            .mapToObj(
                i ->
                    "probe\tp\t%s\tflop=%s per_word=%s latency=1 idle=0\n"
                        .formatted(
                            2e-11 * (1e6 * i * i + 50 * 1e4 * i + 7e4), 1e6 * i * i, 1e4 * i))
            .collect(joining());
    Profile profile = Tuning.fit("elemental", probes, Map.of("r", 1L));
    assertThat(profile.flopSeconds()).isEqualTo(2e-11);
    assertThat(profile.parameters()).isEqualTo(Map.of("per_word", 50.0, "latency", 7e4, "r", 1.0));
  }

  @Test
  void fitFavoursNeitherTheFastProbesNorTheSlow() {
    String probes = "probe\tfast\t1\tflop=1e9\nprobe\tslow\t3\tflop=1e9\n";
    assertThat(Tuning.fit("blis", probes, Map.of()).flopSeconds()).isEqualTo(2e-9);
  }

  @Test
  void startOfAProbeIsFittedButIsNoPrice() {
    String probes = "probe\tone\t11\tflop=1 start=1\nprobe\ttwo\t12\tflop=2 start=1\n";
    Profile profile = Tuning.fit("blis", probes, Map.of());
    assertThat(profile.flopSeconds()).isEqualTo(1);
    assertThat(profile.parameters()).isEmpty();
  }

  @Test
  void pricesThatAreAlwaysPaidTogetherShareTheirSum() {
    String probes = "probe\tone\t1\tflop=1\nprobe\ttwo\t7\tflop=1 per_a=1 per_b=1\n";
    assertThat(
            Tuning.fit("blis", probes, Map.of()).parameters().values().stream()
                .mapToDouble(x -> x)
                .sum())
        .isCloseTo(6, within(0.01));
  }

  /** At the optimum the error grows with every price, and is level in those that are positive. */
  @Test
  void noOtherPricesThatAreNotNegativeFitBetter() {
    Random random = new Random(3);
    int held = 0;
    for (int trial = 0; trial < 100; trial++) {
      double[][] counts = new double[10][];
      StringBuilder probes = new StringBuilder("probe\tunit\t1\tflop=1\n");
      for (int i = 0; i < counts.length; i++) {
        double[] row = counts[i] = random.doubles(7, 1, 2).toArray();
        probes.append("probe\tp\t" + random.nextDouble(9, 12) + "\t");
        probes.append(
            IntStream.range(0, 7).mapToObj(j -> j + "=" + row[j]).collect(joining(" ", "", "\n")));
      }
      Profile profile = Tuning.fit("blis", probes.toString(), Map.of());
      for (int price = 0; price < 7; price++) {
        double slope = 0;
        for (int i = 0; i < counts.length; i++) {
          Profile.Probe probe = profile.probes().get(i + 1);
          slope += counts[i][price] * (1 - probe.seconds() / probe.fitted()) / probe.fitted();
        }
        boolean positive = profile.parameters().get("" + price) > 0;
        assertThat(slope).isBetween(-1e-3, positive ? 1e-3 : Double.MAX_VALUE);
        held += positive ? 0 : 1;
      }
    }
    assertThat(held).isGreaterThan(100);
  }
}
