package org.dxter.internal.codegen.driver;

import com.google.common.base.Splitter;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.Recording;

/**
 * The Java half of the native drivers: the files that they share, and the lines of tab-separated
 * fields that they print. {@code harness.hpp} is the other half.
 */
public final class Driver {
  private static final int MISSING = 3;
  private static final int MIN_ROUNDS = 7;
  private static final int MAX_ROUNDS = 31;
  private static final int MORE_AMONG_RIVALS = 3;

  private Driver() {}

  /** Lays out what every driver includes. */
  public static void prepare(List<RoutineUnderTest> subjects, Toolchain toolchain) {
    toolchain.write(RoutineUnderTest.files(subjects));
    toolchain.write(Bundle.files("harness", "race.hpp", "rounds.hpp", "probes.hpp"));
  }

  /** Leaves the JVM's results for a verify driver, if it needs them. */
  public static void record(Generated generated, Toolchain toolchain) {
    if (toolchain.emulates() || RoutineUnderTest.needsRecording(generated)) {
      toolchain.write(RoutineUnderTest.recording(generated, Recording.Effort.THOROUGH));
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
  private static String output(Toolchain.Run run) {
    Optional<String> problem = lines(run.output(), "stop").stream().map(f -> f.get(1)).findFirst();
    if (problem.isPresent()) {
      throw run.status() == MISSING
          ? new Toolchain.Missing(problem.get())
          : new Diagnostic(problem.get());
    }
    return run.output();
  }

  /** The verdicts of a verify driver by subject, and one more for each if it did not end well. */
  public static ListMultimap<String, CheckResult> verdicts(
      List<RoutineUnderTest> subjects, String launch, Toolchain.Run run) {
    ListMultimap<String, CheckResult> verdicts = LinkedListMultimap.create();
    for (List<String> fields : lines(output(run), "verdict")) {
      verdicts.put(
          fields.get(1),
          new CheckResult(fields.get(2), fields.get(3).equals("pass"), fields.get(4)));
    }
    String complaint = "exit status " + run.status() + ": " + run.complaint();
    for (RoutineUnderTest subject : subjects) {
      if (run.status() != 0 || !verdicts.containsKey(subject.name())) {
        verdicts.put(subject.name(), new CheckResult(launch, false, complaint));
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
  public static String finished(Toolchain.Run run) {
    String output = output(run);
    if (run.status() != 0) {
      throw new Diagnostic(
          "the driver ended with status " + run.status() + ":\n" + run.complaint());
    }
    return output;
  }

  /** Lays out what a tune driver includes. */
  public static void prepareProbes(Toolchain toolchain) {
    toolchain.write(Bundle.files("harness", "harness.hpp", "probes.hpp"));
  }
}
