package org.dxter.internal.dla.derive;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.numeric.Structure.Shape;

/** Counts the flops of derived algorithms, with a step of 1 at sizes where lower terms vanish. */
record Flops(Families families) {
  private static final double LARGE = 1e6;

  /** Those of a variant, over those of its family's best. */
  double excess(Variant variant, Equation equation) {
    List<Double> sizes = Collections.nCopies(equation.sizes().size(), LARGE);
    double least = least(equation, sizes);
    return least == 0 ? 1 : of(variant, sizes) / least;
  }

  private double least(Equation equation, List<Double> sizes) {
    return families.of(equation).variants().stream()
        .filter(
            each ->
                each.course().sizes().size() == 1 && sizes.get(each.course().sizes().get(0)) > 1)
        .mapToDouble(each -> of(each, sizes))
        .min()
        .orElse(0);
  }

  /** Simpson's rule is exact for the cubics that a body can cost. */
  private double of(Variant variant, List<Double> sizes) {
    double steps = sizes.get(variant.course().sizes().get(0));
    return steps
        * (step(variant, sizes, 0) + 4 * step(variant, sizes, 0.5) + step(variant, sizes, 1))
        / 6;
  }

  private double step(Variant variant, List<Double> sizes, double place) {
    ToDoubleFunction<Extent> length =
        extent -> {
          double whole = sizes.get(extent.size());
          if (!extent.isCut() || extent.part() == 1) {
            return extent.isCut() ? 1 : whole;
          }
          boolean behind = (extent.part() == 2) == variant.course().isBackward(extent.size());
          return (behind ? place : 1 - place) * (whole - 1);
        };
    return variant.body().stream().mapToDouble(update -> of(update, length)).sum();
  }

  private double of(Update update, ToDoubleFunction<Extent> length) {
    if (update instanceof Update.Call call) {
      List<Double> sizes = new ArrayList<>(Collections.nCopies(call.callee().sizes().size(), 0.0));
      call.callee()
          .matrices()
          .forEach(
              (name, operand) -> {
                sizes.set(operand.rows().size(), length.applyAsDouble(call.matrix(name).rows()));
                sizes.set(
                    operand.columns().size(), length.applyAsDouble(call.matrix(name).columns()));
              });
      return sizes.contains(0.0) ? 0 : least(call.callee(), sizes);
    }
    Update.Assign assign = (Update.Assign) update;
    double flops = 0;
    for (Term term : assign.value().terms()) {
      List<Factor> pair = term.factors();
      if (pair.size() == 2
          && pair.stream().noneMatch(x -> x.structure().shape() == Shape.DIAGONAL)) {
        boolean half = !assign.target().isGeneral() || pair.stream().anyMatch(Factor::isTriangular);
        flops +=
            (half ? 1 : 2)
                * length.applyAsDouble(pair.get(0).rows())
                * length.applyAsDouble(pair.get(0).columns())
                * length.applyAsDouble(pair.get(1).columns());
      }
    }
    return flops;
  }

  /** The leading terms of the least count, as the cost of an interface. */
  Optional<String> formula(Equation equation) {
    List<String> names =
        equation.sizes().stream().map(x -> x.equals(Operand.Spec.ONE) ? "1" : x).toList();
    List<String> terms = new ArrayList<>();
    int count = names.size();
    for (int size = 0; size < count && count <= 2; size++) {
      // With the other size at 1, only the term that is the highest in this one counts.
      int large = size;
      double flops =
          least(equation, IntStream.range(0, count).mapToObj(x -> x == large ? LARGE : 1).toList());
      boolean cubic = flops > Math.pow(LARGE, 2.5);
      String other = names.get(cubic ? size : count - 1 - size);
      term(flops / Math.pow(LARGE, cubic ? 3 : 2), List.of(names.get(size), names.get(size), other))
          .ifPresent(terms::add);
    }
    if (count == 3) {
      term(least(equation, Collections.nCopies(3, LARGE)) / Math.pow(LARGE, 3), names)
          .ifPresent(terms::add);
    }
    return Optional.of(String.join(" + ", terms)).filter(any -> !terms.isEmpty());
  }

  /** The counts are multiples of a third. */
  private static Optional<String> term(double coefficient, List<String> sizes) {
    long thirds = (long) (3 * coefficient + 0.01);
    long factor = thirds % 3 == 0 ? thirds / 3 : thirds;
    return Optional.of(
            (factor == 1 ? "" : factor + " * ")
                + String.join(" * ", sizes)
                + (thirds % 3 == 0 ? "" : " / 3"))
        .filter(any -> thirds > 0);
  }
}
