package org.dxter.internal.codegen.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * What is known of one machine from measuring it.
 *
 * @param flopSeconds the time of the unit that costs are in
 * @param parameters values for those of the knowledge base
 * @param probes what the parameters were fitted to
 */
public record Profile(
    int format,
    String target,
    double flopSeconds,
    Map<String, Double> parameters,
    List<Probe> probes,
    List<Choice> choices) {
  /** The most threads, or rows or columns of a grid or a block. */
  public static final int MAX_COUNT = 1 << 20;

  private static final int FORMAT = 1;
  private static final Set<String> COUNTS = Set.of("threads", "r", "c");

  /** One timing, and the time that the fitted parameters give it. */
  public record Probe(String name, double seconds, double fitted) {}

  /**
   * The candidate that ran fastest, to use in place of the search's winner.
   *
   * @param statements a digest of the seed as it then was
   * @param workers the threads or the grid
   * @param block the main block size, or 0 if it is the runtime's
   */
  public record Choice(
      String seed,
      String statements,
      boolean complex,
      Map<String, Long> sizes,
      Workers workers,
      int block,
      List<Solution.Line> derivation,
      SavedGraph graph) {
    private List<Object> occasion() {
      return List.of(seed, complex, sizes, workers);
    }
  }

  public Profile(
      String target, double flopSeconds, Map<String, Double> parameters, List<Probe> probes) {
    this(FORMAT, target, flopSeconds, parameters, probes, List.of());
  }

  public static Profile read(Path file, String target) {
    Profile profile = Json.read(file, Profile.class, FORMAT);
    if (!profile.target.equals(target)) {
      throw new Diagnostic(
          file + ": is a profile for target " + profile.target + ", not " + target);
    } else if (!(profile.flopSeconds > 0 && profile.flopSeconds < 1)) {
      throw new Diagnostic(file + ": flopSeconds must be positive and below 1");
    }
    profile.parameters.forEach(
        (name, value) -> {
          if (!(value >= 0 && Double.isFinite(value))) {
            throw new Diagnostic(file + ": " + name + " must be finite and not negative");
          } else if (COUNTS.contains(name) && (value < 1 || value > MAX_COUNT || value % 1 != 0)) {
            throw new Diagnostic(
                file + ": " + name + " must be a whole number from 1 to " + MAX_COUNT);
          }
        });
    return profile;
  }

  /** With a choice in place of any other for the same seed, type, sizes and workers. */
  public Profile with(Choice choice) {
    List<Choice> kept = new ArrayList<>(choices);
    kept.removeIf(old -> old.occasion().equals(choice.occasion()));
    kept.add(choice);
    return new Profile(format, target, flopSeconds, parameters, probes, kept);
  }

  public String text() {
    return Json.write(this, true);
  }
}
