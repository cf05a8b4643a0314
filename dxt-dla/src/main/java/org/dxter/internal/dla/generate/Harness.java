package org.dxter.internal.dla.generate;

import com.google.common.base.Splitter;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.Race;
import org.dxter.Verdict;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.numeric.Recording;
import org.dxter.internal.dla.numeric.Specification;

/**
 * The Java half of the native drivers: the files that they share, and the lines of tab-separated
 * fields that they print. {@code harness.hpp} is the other half.
 */
public final class Harness {
  private static final int MISSING = 3;
  private static final int MIN_ROUNDS = 7;
  private static final int MAX_ROUNDS = 31;
  private static final int MORE_AMONG_RIVALS = 3;

  private Harness() {}

  /** Lays out what every driver includes. */
  public static void prepare(List<Subject> subjects, Workshop workshop) {
    workshop.write(Subject.files(subjects));
    workshop.write(Bundle.files("harness", "race.hpp", "rounds.hpp", "probes.hpp"));
  }

  /**
   * Leaves the JVM's results for a verify driver, if no library computes the seed or the driver's
   * own data would break what it assumes.
   */
  public static void record(Generated generated, Workshop workshop) {
    Specification specification = generated.specification();
    if (!Subject.hasReference(generated.seed()) || specification.brokenByRandomData().isPresent()) {
      Output.write(workshop.path(generated.seed().name() + ".cases"), Recording.of(specification));
    }
  }

  static List<List<String>> lines(String output, String tag) {
    return output
        .lines()
        .map(Splitter.on('\t')::splitToList)
        .filter(fields -> fields.get(0).equals(tag))
        .toList();
  }

  /** What a driver printed, unless it found a library missing or its task refused. */
  private static String output(Workshop.Run run) {
    Optional<String> problem = lines(run.output(), "stop").stream().map(f -> f.get(1)).findFirst();
    if (problem.isPresent()) {
      throw run.status() == MISSING
          ? new Workshop.Missing(problem.get())
          : new Refusal(problem.get());
    }
    return run.output();
  }

  /** The verdicts of a verify driver by subject, and one more for each if it did not end well. */
  public static ListMultimap<String, Verdict> verdicts(
      List<Subject> subjects, String launch, Workshop.Run run) {
    ListMultimap<String, Verdict> verdicts = LinkedListMultimap.create();
    for (List<String> fields : lines(output(run), "verdict")) {
      verdicts.put(
          fields.get(1), new Verdict(fields.get(2), fields.get(3).equals("pass"), fields.get(4)));
    }
    String complaint = "exit status " + run.status() + ": " + run.complaint();
    for (Subject subject : subjects) {
      if (run.status() != 0 || !verdicts.containsKey(subject.name())) {
        verdicts.put(subject.name(), new Verdict(launch, false, complaint));
      }
    }
    return verdicts;
  }

  /**
   * The command line of a bench driver for one of its routines. Short runs are the noisiest, so
   * they get the most rounds. Rivals differ by a few per cent, so with few rounds the luckiest
   * would pass for the fastest. They, and a profile's prediction, need the yardstick.
   *
   * @param work how many flops each contender should do in all
   */
  public static List<String> benchArguments(
      List<Generated> all, Generated generated, double work, List<String> peers) {
    boolean rivals = hasRivals(all, generated);
    long alone = Math.max(MIN_ROUNDS, Math.min(MAX_ROUNDS, (long) (work / generated.flops()))) | 1;
    long rounds = rivals ? MORE_AMONG_RIVALS * alone : alone;
    Settings settings = generated.settings();
    List<String> arguments =
        new ArrayList<>(
            List.of("" + all.indexOf(generated), "" + settings.block().orElse(0), "" + rounds));
    arguments.add(rivals || generated.seconds().isPresent() ? "1" : "0");
    generated.sizes().values().forEach(size -> arguments.add(size.toString()));
    arguments.addAll(peers);
    return arguments;
  }

  /** Whether other candidates for the same seed are in the race. */
  public static boolean hasRivals(List<Generated> all, Generated generated) {
    return all.stream().filter(each -> each.seed().name().equals(generated.seed().name())).count()
        > 1;
  }

  /** The flag that gives a bench driver its element type. */
  public static String type(Generated generated) {
    return "-DHARNESS_TYPE=" + "sdcz".indexOf(generated.settings().type());
  }

  /** A peer's name for the driver, which runs in another folder. */
  public static String peer(String library) {
    Path path = Path.of(library);
    return Files.exists(path) || library.contains("/") ? path.toAbsolutePath().toString() : library;
  }

  /** The output of a bench driver that ended well. */
  public static String finished(Workshop.Run run) {
    String output = output(run);
    if (run.status() != 0) {
      throw new Refusal("the driver ended with status " + run.status() + ":\n" + run.complaint());
    }
    return output;
  }

  /** Lays out what a tune driver includes. */
  public static void prepareProbes(Workshop workshop) {
    workshop.write(Bundle.files("harness", "harness.hpp", "probes.hpp"));
  }

  /** Each contender at the setting with its best median. The candidates come first, in order. */
  public static Race race(List<Generated> candidates, String output) {
    Generated generated = candidates.get(0);
    Map<String, Lap> best = new LinkedHashMap<>();
    for (List<String> fields : lines(output, "times")) {
      double[] times = fields.stream().skip(4).mapToDouble(Double::parseDouble).toArray();
      Lap lap = new Lap(fields.get(2), Doubles.asList(times), fields.get(3).equals("right"));
      // A wrong result at any setting is what the user must see.
      best.merge(
          fields.get(1),
          lap,
          (a, b) -> !a.right() || (b.right() && a.seconds() <= b.seconds()) ? a : b);
    }
    Lap ours = best.values().iterator().next();
    // The yardstick has taken the drift out, and pairing rounds would only add noise.
    boolean paced = !lines(output, "probe").isEmpty();
    List<Race.Entry> entries = new ArrayList<>();
    best.forEach(
        (name, lap) ->
            entries.add(
                new Race.Entry(
                    name,
                    lap.setting(),
                    lap.seconds(),
                    generated.flops() / lap.seconds() / 1e9,
                    paced ? lap.seconds() / ours.seconds() : lap.over(ours),
                    lap.right(),
                    entries.size() < candidates.size()
                        ? candidates.get(entries.size()).seconds().orElse(null)
                        : null)));
    List<String> absent = lines(output, "absent").stream().map(fields -> fields.get(1)).toList();
    return new Race(
        generated.seed().name(),
        generated.settings().type(),
        generated.sizes(),
        entries,
        absent,
        generated
            .settings()
            .profile()
            .flatMap(profile -> Tuning.pace(profile, output))
            .orElse(null));
  }

  private record Lap(String setting, List<Double> times, boolean right) {
    double seconds() {
      return Quantiles.median().compute(times);
    }

    /** The machine's speed drifts, so times are compared within each round. */
    double over(Lap other) {
      return Quantiles.median()
          .compute(Streams.zip(times.stream(), other.times.stream(), (a, b) -> a / b).toList());
    }
  }
}
