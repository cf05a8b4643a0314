package org.dxter.internal.dla.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.numeric.Algebra;
import org.dxter.internal.dla.numeric.Dense;
import org.dxter.internal.dla.numeric.Structure.Shape;

/** Compares the residuals that the variants of a family leave on ill-conditioned data. */
record Accuracy(Families families, Family family) {
  private static final int ORDER = 12;
  private static final int STEP = 3;
  private static final int DRAWS = 5;

  /**
   * A power of a random triangle is ill conditioned in a way that substitution does not forgive.
   */
  private static final int POWER = 20;

  /** For each variant, how many times the least residual its own is, in the median draw. */
  List<Double> excesses() {
    List<Variant> variants = family.variants();
    double[][] ratios = new double[variants.size()][DRAWS];
    for (int draw = 0; draw < DRAWS; draw++) {
      Map<String, Dense> data = data(new Random(draw));
      double[] residuals = variants.stream().mapToDouble(each -> residual(each, data)).toArray();
      double least = Math.max(Math.ulp(1.0), Arrays.stream(residuals).min().orElse(0));
      for (int at = 0; at < residuals.length; at++) {
        // Data on which any variant breaks down tells nothing.
        ratios[at][draw] =
            Double.isFinite(Arrays.stream(residuals).sum()) ? residuals[at] / least : 1;
      }
    }
    return Arrays.stream(ratios)
        .map(all -> Arrays.stream(all).sorted().skip(DRAWS / 2).findFirst().orElseThrow())
        .toList();
  }

  /** The solution is drawn and the right side made from it, so that there is one. */
  private Map<String, Dense> data(Random random) {
    Equation equation = family.equation();
    Map<String, Dense> drawn = new HashMap<>();
    for (Operand operand : equation.operation().operands()) {
      Factor matrix = equation.matrices().get(operand.name());
      drawn.put(
          operand.name(),
          matrix == null
              ? Dense.scalar(new Complex(random.nextDouble(1, 2)))
              : matrix(matrix, random));
    }
    Map<String, Dense> data = new HashMap<>(drawn);
    Run run = new Run(families, family.variants().get(0), equation, drawn);
    if (!equation.isFormula()) {
      equation
          .sides()
          .forEach(
              (name, sides) ->
                  data.put(
                      name, run.sum(sides.left(), requireNonNull(drawn.get(name)), of(drawn))));
    }
    return data;
  }

  private static Function<Factor, Dense> of(Map<String, Dense> data) {
    return factor -> requireNonNull(data.get(factor.block().operand()));
  }

  private Dense matrix(Factor operand, Random random) {
    List<Dense.Axis> axes = new ArrayList<>();
    for (Extent side : operand.block().sides()) {
      String size = family.equation().sizes().get(side.size());
      axes.add(Dense.Axis.whole(size.equals(Operand.Spec.ONE) ? 1 : ORDER));
    }
    boolean diagonal = operand.structure().shape() == Shape.DIAGONAL;
    Dense base =
        Run.expanded(
            operand,
            Dense.of(
                axes.get(0),
                axes.get(1),
                (i, j) ->
                    new Complex(
                        i == j
                            ? random.nextDouble(0.5, 1)
                            : diagonal ? 0 : random.nextGaussian())));
    Dense power = base;
    for (int count = 1; count < POWER && operand.isTriangular(); count++) {
      power = Algebra.product(power, base);
    }
    return power;
  }

  /** The largest entry of a residual, relative to the sum of the sizes of its terms. */
  private double residual(Variant variant, Map<String, Dense> before) {
    Equation equation = family.equation();
    Map<String, Dense> after = new HashMap<>(Maps.transformValues(before, Dense::copy));
    Run run = new Run(families, variant, equation, after);
    run.sweep(variant, STEP);
    Function<Factor, Dense> values = each -> of(each.unknown() ? after : before).apply(each);
    double worst = 0;
    for (Factor target : equation.targets()) {
      double best = Double.POSITIVE_INFINITY;
      for (Polynomial difference : forms(target)) {
        Dense residual = absolute(run.sum(difference, values.apply(target), values));
        Dense bound = residual.map((i, j) -> new Complex(Double.MIN_NORMAL));
        for (Polynomial term : difference.summands()) {
          bound =
              Algebra.sum(
                  bound, absolute(run.sum(term, residual, values.andThen(Accuracy::absolute))));
        }
        Dense scale = bound;
        best =
            Math.min(
                best,
                target
                    .structure()
                    .norm(residual.map((i, j) -> residual.get(i, j).divide(scale.get(i, j)))));
      }
      worst = Math.max(worst, best);
    }
    return worst;
  }

  private static Dense absolute(Dense x) {
    return x.map((i, j) -> new Complex(Math.abs(x.get(i, j).getReal())));
  }

  /** An inverse is as good as can be asked if its residual on either side is small. */
  private List<Polynomial> forms(Factor target) {
    Equation.Sides sides = family.equation().sides(target.block().operand());
    List<Factor> factors = sides.right().factors().toList();
    if (factors.size() != 1 || !factors.get(0).inverse()) {
      return List.of(sides.left().minus(sides.right()));
    }
    Polynomial matrix = Polynomial.of(factors.get(0).inverted());
    return List.of(
        sides.left().times(matrix).minus(sides.right().coefficient()),
        matrix.times(sides.left()).minus(sides.right().coefficient()));
  }
}
