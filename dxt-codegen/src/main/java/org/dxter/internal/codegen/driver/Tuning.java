package org.dxter.internal.codegen.driver;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.codegen.generate.Prices;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.syntax.Diagnostic;
import org.ojalgo.matrix.store.MatrixStore;
import org.ojalgo.matrix.store.R064Store;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.convex.ConvexSolver;

/**
 * Fits the cost model's prices to a tune driver's probes. Each probe gives its time, and how often
 * it pays each price.
 */
public final class Tuning {
  /** What it costs to enter a printed function, alone and as a team, which is in no formula. */
  static final String START = "start";

  static final String TEAM_START = "team_start";

  /** Keeps the fit definite where two prices are always paid together. */
  private static final double RIDGE = 1e-12;

  /** A price with less than this share of every probe is zero. */
  private static final double NEGLIGIBLE = 1e-6;

  private static final int REFITS = 10;

  private record Sample(String name, double seconds, Map<String, Double> counts) {
    double fitted(Map<String, Double> prices) {
      return prices.entrySet().stream()
          .mapToDouble(each -> each.getValue() * count(each.getKey()))
          .sum();
    }

    double count(String price) {
      return counts.getOrDefault(price, 0.0);
    }
  }

  static {
    // Otherwise the solver's library greets on standard output.
    System.setProperty("shut.up.ojAlgo", "true");
  }

  private Tuning() {}

  /** The profile for a driver's output, with some parameters that were not measured but set. */
  public static Profile fit(String target, String output, Map<String, Long> workers) {
    List<Sample> samples = samples(output);
    Map<String, Double> prices = prices(samples);
    double unit = prices.getOrDefault(Prices.UNIT, 0.0);
    if (unit <= 0) {
      throw noFit();
    }
    Map<String, Double> parameters =
        new TreeMap<>(Maps.transformValues(workers, Long::doubleValue));
    prices.forEach((name, price) -> parameters.put(name, rounded(price / unit)));
    parameters.keySet().removeAll(Set.of(Prices.UNIT, START, TEAM_START));
    List<Profile.Probe> probes =
        samples.stream()
            .map(s -> new Profile.Probe(s.name(), rounded(s.seconds()), rounded(s.fitted(prices))))
            .toList();
    return new Profile(target, rounded(unit), parameters, probes);
  }

  /** The machine's rate in a race, over the profile's, if the race timed a yardstick. */
  static Optional<Double> pace(Profile profile, String output) {
    Map<String, Double> prices = new TreeMap<>(profile.parameters());
    prices.put(Prices.UNIT, 1.0);
    return samples(output).stream()
        .findFirst()
        .map(yardstick -> profile.flopSeconds() * yardstick.fitted(prices) / yardstick.seconds());
  }

  private static List<Sample> samples(String output) {
    Splitter.MapSplitter counts = Splitter.on(' ').withKeyValueSeparator('=');
    return Driver.lines(output, "probe").stream()
        .map(
            fields ->
                new Sample(
                    fields.get(1),
                    Double.parseDouble(fields.get(2)),
                    Maps.transformValues(counts.split(fields.get(3)), Double::parseDouble)))
        .toList();
  }

  private static double rounded(double value) {
    return new BigDecimal(value).round(new MathContext(4)).doubleValue();
  }

  /**
   * Non-negative least squares on the errors relative to the fitted times. Relative to the measured
   * ones, the faster probes would weigh more, and every prediction would be too low.
   */
  private static Map<String, Double> prices(List<Sample> samples) {
    List<String> paid =
        samples.stream()
            .flatMap(s -> s.counts().keySet().stream().filter(name -> s.count(name) > 0))
            .distinct()
            .toList();
    Map<String, Double> prices = weighted(samples, paid, Sample::seconds);
    for (int i = 0; i < REFITS; i++) {
      Map<String, Double> last = prices;
      // A probe all of whose prices were held at zero must still have a weight.
      prices = weighted(samples, paid, s -> Math.max(s.fitted(last), s.seconds() / 10));
    }
    return prices;
  }

  private static Map<String, Double> weighted(
      List<Sample> samples, List<String> paid, ToDoubleFunction<Sample> unit) {
    // The counts span many orders of magnitude, so each column is scaled to a largest entry of 1.
    double[] scales =
        paid.stream()
            .mapToDouble(
                name ->
                    samples.stream()
                        .mapToDouble(s -> s.count(name) / s.seconds())
                        .max()
                        .orElseThrow())
            .toArray();
    R064Store counts = R064Store.FACTORY.make(samples.size(), paid.size());
    R064Store times = R064Store.FACTORY.make(samples.size(), 1);
    for (int i = 0; i < samples.size(); i++) {
      Sample sample = samples.get(i);
      double size = unit.applyAsDouble(sample);
      times.set(i, sample.seconds() / size);
      for (int j = 0; j < paid.size(); j++) {
        counts.set(i, j, sample.count(paid.get(j)) / size / scales[j]);
      }
    }
    MatrixStore<Double> identity = R064Store.FACTORY.makeIdentity(paid.size());
    Optimisation.Result fit =
        ConvexSolver.newBuilder()
            .objective(
                counts.transpose().multiply(counts).add(identity.multiply(RIDGE)),
                counts.transpose().multiply(times))
            .inequalities(identity.negate(), R064Store.FACTORY.make(paid.size(), 1))
            .solve();
    if (!fit.getState().isFeasible()) {
      throw noFit();
    }
    return Maps.toMap(
        paid,
        name -> {
          double scaled = fit.doubleValue(paid.indexOf(name));
          return scaled < NEGLIGIBLE ? 0 : scaled / scales[paid.indexOf(name)];
        });
  }

  private static Diagnostic noFit() {
    return new Diagnostic("the timings fit no cost model; run again on a quieter machine");
  }
}
