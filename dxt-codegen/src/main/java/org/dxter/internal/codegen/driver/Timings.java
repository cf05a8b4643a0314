package org.dxter.internal.codegen.driver;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.codegen.store.Profile;

/**
 * What a bench driver measured.
 *
 * @param best each contender at the setting with its best median; the candidates come first
 * @param absent the peers that could not take part, with the reason
 * @param paced whether the times are scaled to the machine's mean rate
 * @param pace the rate of a large product in this run over the profile's
 */
public record Timings(
    ImmutableMap<String, Lap> best, List<String> absent, boolean paced, Optional<Double> pace) {

  /**
   * The seconds of each round at one setting, and whether the result was right.
   *
   * @param block the main block size, or 0 if it is the runtime's
   */
  public record Lap(String setting, int block, List<Double> times, boolean right) {
    public double seconds() {
      return Quantiles.median().compute(times);
    }
  }

  public static Timings read(String output, Optional<Profile> profile) {
    Map<String, Integer> blocks = new HashMap<>();
    Driver.lines(output, "block")
        .forEach(f -> blocks.merge(f.get(1), Integer.valueOf(f.get(2)), Math::max));
    Map<String, Lap> best = new LinkedHashMap<>();
    for (List<String> fields : Driver.lines(output, "times")) {
      double[] times = fields.stream().skip(4).mapToDouble(Double::parseDouble).toArray();
      Lap lap =
          new Lap(
              fields.get(2),
              blocks.getOrDefault(fields.get(2), 0),
              Doubles.asList(times),
              fields.get(3).equals("right"));
      // A wrong result at any setting is what the user must see.
      best.merge(
          fields.get(1),
          lap,
          (a, b) -> !a.right() || (b.right() && a.seconds() <= b.seconds()) ? a : b);
    }
    return new Timings(
        ImmutableMap.copyOf(best),
        Driver.lines(output, "absent").stream().map(fields -> fields.get(1)).toList(),
        !Driver.lines(output, "probe").isEmpty(),
        profile.flatMap(machine -> Tuning.pace(machine, output)));
  }

  /**
   * A contender's time over the first one's. The machine's speed drifts, so times are compared
   * within each round, unless pacing has taken the drift out and pairing would only add noise.
   */
  public double ratio(Lap lap) {
    Lap ours = best.values().asList().get(0);
    return paced
        ? lap.seconds() / ours.seconds()
        : Quantiles.median()
            .compute(
                Streams.zip(lap.times().stream(), ours.times().stream(), (a, b) -> a / b).toList());
  }
}
