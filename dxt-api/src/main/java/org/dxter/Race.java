package org.dxter;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.codegen.driver.Timings;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.generate.Generated;
import org.jspecify.annotations.Nullable;

/**
 * Generated code timed beside its peers, in one interleaved run.
 *
 * @param type the element type: s, d, c or z
 * @param entries dxter first, then any runners-up, then each peer
 * @param absent the peers that could not take part, with the reason
 * @param pace with a machine profile, the rate of a large product in this race over the profile's;
 *     below 1, the machine was slower than when it was tuned
 */
public record Race(
    String seed,
    char type,
    Map<String, Long> sizes,
    List<Entry> entries,
    List<String> absent,
    @Nullable Double pace) {

  /** The race of some candidates for one seed, from what their driver measured. */
  static Race of(List<Generated> candidates, Timings timings) {
    Generated first = candidates.get(0);
    List<Entry> entries = new ArrayList<>();
    timings
        .best()
        .forEach(
            (name, lap) ->
                entries.add(
                    new Entry(
                        name,
                        lap.setting(),
                        lap.seconds(),
                        first.flops() / lap.seconds() / 1e9,
                        timings.ratio(lap),
                        lap.right(),
                        entries.size() < candidates.size()
                            ? candidates.get(entries.size()).seconds().orElse(null)
                            : null)));
    return new Race(
        first.seed().name(),
        first.settings().type(),
        first.sizes(),
        entries,
        timings.absent(),
        timings.pace().orElse(null));
  }

  /** The peer against which dxter did worst, if any took part. */
  public Optional<Entry> fastestPeer() {
    return entries.stream().filter(entry -> !entry.ours()).min(Comparator.comparing(Entry::ratio));
  }

  /** Draws some races as an SVG bar chart: dxter beside the fastest peer of each. */
  public static void writeChart(List<Race> races, Path file) {
    DxterException.run(() -> Output.write(file, Chart.of(races)));
  }

  /**
   * One contender at its best setting.
   *
   * @param setting its threads and, if a peer tells them, its kernels; or its grid and block size
   * @param seconds the median over the rounds; with a profile or runners-up, each is first scaled
   *     to the machine's mean rate
   * @param ratio the median over the rounds of this contender's time over dxter's, or with a
   *     profile or runners-up the ratio of their seconds; above 1, dxter is faster
   * @param right whether its result agrees with the system's LAPACK, or else with the JVM
   * @param predicted the seconds that the cost model gives dxter's code, if it has a machine
   *     profile
   */
  public record Entry(
      String name,
      String setting,
      double seconds,
      double gflops,
      double ratio,
      boolean right,
      @Nullable Double predicted) {
    /** Whether this is generated code: {@code dxter}, or a runner-up such as {@code dxter 2}. */
    public boolean ours() {
      return name.matches("dxter( \\d+)?");
    }
  }
}
