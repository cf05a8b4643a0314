package org.dxter.internal.codegen.driver;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Fits the cost model's prices to a tune driver's probes. Each probe gives its time, and how often
 * it pays each price.
 */
public final class Tuning {
  /** The price that the others are multiples of. */
  private static final String UNIT = "flop";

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

  private Tuning() {}

  /** The profile for a driver's output, with some parameters that were not measured but set. */
  public static Profile fit(String target, String output, Map<String, Long> workers) {
    List<Sample> samples = samples(output);
    Map<String, Double> prices = prices(samples);
    double unit = prices.getOrDefault(UNIT, 0.0);
    if (unit <= 0) {
      throw new Diagnostic("the timings fit no cost model; run again on a quieter machine");
    }
    Map<String, Double> parameters =
        new TreeMap<>(Maps.transformValues(workers, Long::doubleValue));
    prices.forEach((name, price) -> parameters.put(name, rounded(price / unit)));
    parameters.remove(UNIT);
    List<Profile.Probe> probes =
        samples.stream()
            .map(s -> new Profile.Probe(s.name(), rounded(s.seconds()), rounded(s.fitted(prices))))
            .toList();
    return new Profile(target, rounded(unit), parameters, probes);
  }

  /** The machine's rate in a race, over the profile's, if the race timed a yardstick. */
  static Optional<Double> pace(Profile profile, String output) {
    Map<String, Double> prices = new TreeMap<>(profile.parameters());
    prices.put(UNIT, 1.0);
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
   * Least squares on the errors relative to the fitted times. Relative to the measured ones, the
   * faster probes would weigh more, and every prediction would be too low.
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

  /** A price that comes out negative is held at zero. */
  private static Map<String, Double> weighted(
      List<Sample> samples, List<String> paid, ToDoubleFunction<Sample> unit) {
    double[] units = samples.stream().mapToDouble(unit).toArray();
    double[] times = new double[units.length];
    Arrays.setAll(times, i -> samples.get(i).seconds() / units[i]);
    List<String> free = new ArrayList<>(paid);
    Map<String, Double> prices = new TreeMap<>(Maps.toMap(free, name -> 0.0));
    while (!free.isEmpty()) {
      // The counts span many orders of magnitude, so each column is scaled to a largest entry of 1.
      double[] scales =
          free.stream()
              .mapToDouble(
                  name ->
                      samples.stream()
                          .mapToDouble(s -> s.count(name) / s.seconds())
                          .max()
                          .orElseThrow())
              .toArray();
      double[][] rows = new double[samples.size()][free.size()];
      for (int i = 0; i < rows.length; i++) {
        Sample sample = samples.get(i);
        double size = units[i];
        Arrays.setAll(rows[i], j -> sample.count(free.get(j)) / size / scales[j]);
      }
      RealVector solution =
          new SingularValueDecomposition(new Array2DRowRealMatrix(rows))
              .getSolver()
              .solve(new ArrayRealVector(times));
      if (solution.getMinValue() >= 0) {
        IntStream.range(0, free.size())
            .forEach(j -> prices.put(free.get(j), solution.getEntry(j) / scales[j]));
        break;
      }
      free.remove(solution.getMinIndex());
    }
    return prices;
  }
}
