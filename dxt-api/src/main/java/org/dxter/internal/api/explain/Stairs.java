package org.dxter.internal.api.explain;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.ml.clustering.DoublePoint;
import org.apache.commons.math3.ml.clustering.KMeansPlusPlusClusterer;
import org.apache.commons.math3.ml.clustering.MultiKMeansPlusPlusClusterer;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.random.Well19937c;

/**
 * Plots the costs of many implementations in order. A few decisions set most of a cost, so they lie
 * in stairs, which k-means finds.
 */
public final class Stairs {
  private static final int CLUSTERS = 5;
  private static final int LEFT = 60;
  private static final int WIDTH = 700;
  private static final int TOP = 20;
  private static final int HEIGHT = 260;

  private Stairs() {}

  /** The centres of the clusters of some numbers, in order. */
  static double[] centres(double[] values) {
    int count =
        (int)
            Math.min(
                CLUSTERS,
                Arrays.stream(values).map(value -> Math.rint(value * 1e6)).distinct().count());
    KMeansPlusPlusClusterer<DoublePoint> means =
        new KMeansPlusPlusClusterer<>(count, 100, new EuclideanDistance(), new Well19937c(0));
    return new MultiKMeansPlusPlusClusterer<>(means, 10)
            .cluster(
                Arrays.stream(values)
                    .mapToObj(value -> new DoublePoint(new double[] {value}))
                    .toList())
            .stream()
            .mapToDouble(cluster -> cluster.getCenter().getPoint()[0])
            .sorted()
            .toArray();
  }

  /** The costs come in order, the winner's first. The scale is logarithmic. */
  public static String svg(List<Double> costs) {
    double[] logs =
        costs.stream().mapToDouble(cost -> Math.log((cost + 1) / (costs.get(0) + 1))).toArray();
    double[] centres = centres(logs);
    double top = Math.max(1e-3, logs[logs.length - 1]);
    DoubleUnaryOperator y = log -> TOP + HEIGHT * (1 - log / top);
    StringBuilder svg =
        new StringBuilder(
            "<svg class=\"stairs\" viewBox=\"0 0 %s %s\">"
                .formatted(LEFT + WIDTH + 150, TOP + HEIGHT + 34));
    for (int tick = 0; tick <= 4; tick++) {
      double log = top * tick / 4;
      svg.append(
          format(
              "<path d=\"M%d %.1fh%d\"/><text x=\"%d\" y=\"%2$.1f\" text-anchor=\"end\">%s</text>",
              LEFT, y.applyAsDouble(log), WIDTH, LEFT - 8, multiple(log)));
    }
    int[] members = new int[centres.length];
    for (int i = 0; i < logs.length; i++) {
      double log = logs[i];
      int cluster =
          IntStream.range(0, centres.length)
              .boxed()
              .min(Comparator.comparing(c -> Math.abs(centres[c] - log)))
              .orElseThrow();
      members[cluster]++;
      svg.append(
          format(
              "<circle class=\"c%d\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"/>",
              cluster,
              LEFT + WIDTH * (i + 0.5) / logs.length,
              y.applyAsDouble(log),
              i == 0 ? 5 : 2));
    }
    for (int c = 0; c < centres.length; c++) {
      svg.append(
          format(
              "<text class=\"c%d\" x=\"%d\" y=\"%d\">%d near %s</text>",
              c, LEFT + WIDTH + 14, TOP + HEIGHT - 22 * c, members[c], multiple(centres[c])));
    }
    return svg
        + format(
            "<text x=\"%d\" y=\"%d\">%d implementations, the winner first</text></svg>",
            LEFT, TOP + HEIGHT + 24, logs.length);
  }

  private static String multiple(double log) {
    double multiple = Math.exp(log);
    return (multiple < 100 ? format("%.3g", multiple) : format("%,.0f", multiple)) + "\u00d7";
  }

  @FormatMethod
  private static String format(String text, Object... values) {
    return String.format(Locale.ROOT, text, values);
  }
}
