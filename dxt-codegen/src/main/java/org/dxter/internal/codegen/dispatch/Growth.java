package org.dxter.internal.codegen.dispatch;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Graph;

/** Grows a decision tree from the root, always by the test that saves the most. */
record Growth(List<Quantity> quantities) {
  /** The regret that is not worth a further test. */
  private static final double TOLERANCE = Math.log1p(0.001);

  /**
   * A sample's class for each quantity, and its regret for each winner: the logarithm of that one's
   * cost over the least.
   */
  record Row(ImmutableIntArray classes, ImmutableDoubleArray regrets) {
    static Row of(Sample sample, List<Quantity> quantities, List<Graph> winners) {
      double[] costs = winners.stream().mapToDouble(sample.costs()::total).toArray();
      double least = Math.log1p(Doubles.min(costs));
      return new Row(
          ImmutableIntArray.copyOf(quantities.stream().mapToInt(q -> q.classOf(sample.values()))),
          ImmutableDoubleArray.copyOf(Arrays.stream(costs).map(cost -> Math.log1p(cost) - least)));
    }
  }

  private record Split(int quantity, int edge, double loss) {}

  Decision grow(List<Row> rows) {
    int winners = rows.get(0).regrets().length();
    double[] totals = new double[winners];
    rows.forEach(row -> add(row, totals));
    int best = Doubles.indexOf(totals, Doubles.min(totals));
    Optional<Split> split =
        rows.stream().allMatch(row -> row.regrets().get(best) <= TOLERANCE)
            ? Optional.empty()
            : IntStream.range(0, quantities.size())
                .boxed()
                .flatMap(quantity -> splits(rows, quantity, totals).stream())
                .min(Comparator.comparing(Split::loss));
    return split.map(each -> test(each, rows)).orElse(new Decision.Leaf(best));
  }

  private Decision test(Split split, List<Row> rows) {
    Map<Boolean, List<Row>> within =
        rows.stream()
            .collect(
                Collectors.partitioningBy(
                    row -> row.classes().get(split.quantity()) <= split.edge()));
    Decision low = grow(within.getOrDefault(true, List.of()));
    Decision high = grow(within.getOrDefault(false, List.of()));
    return low.equals(high)
        ? low
        : new Decision.Test(quantities.get(split.quantity()), split.edge(), low, high);
  }

  /** The ways to part some rows by one quantity. An edge lies midway between the rows' classes. */
  private List<Split> splits(List<Row> rows, int quantity, double[] totals) {
    int classes = quantities.get(quantity).edges().size() + 1;
    double[][] sums = new double[classes][totals.length];
    int[] counts = new int[classes];
    for (Row row : rows) {
      add(row, sums[row.classes().get(quantity)]);
      counts[row.classes().get(quantity)]++;
    }
    int[] present = IntStream.range(0, classes).filter(i -> counts[i] > 0).toArray();
    double[] low = new double[totals.length];
    double[] high = new double[totals.length];
    List<Split> splits = new ArrayList<>();
    for (int i = 0; i + 1 < present.length; i++) {
      for (int winner = 0; winner < totals.length; winner++) {
        low[winner] += sums[present[i]][winner];
        high[winner] = totals[winner] - low[winner];
      }
      splits.add(
          new Split(quantity, (present[i] + present[i + 1] - 1) / 2, loss(low) + loss(high)));
    }
    return splits;
  }

  private static void add(Row row, double[] totals) {
    Arrays.setAll(totals, winner -> totals[winner] + row.regrets().get(winner));
  }

  /**
   * The harmonic mean of the winners' total regrets, but for a factor. Unlike the least of them, it
   * also falls with a test that changes no side's winner but prepares one that will.
   */
  private static double loss(double[] totals) {
    return 1 / Arrays.stream(totals).map(total -> 1 / Math.max(total, 1e-9)).sum();
  }
}
