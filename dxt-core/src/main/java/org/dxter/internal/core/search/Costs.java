package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Functions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Place;
import org.dxter.internal.core.syntax.Refusal;

/**
 * Prices nodes at one depth of a loop nest, summed over all iterations of the loops around them.
 *
 * <p>A few weighted samples stand for the iterations, so the work does not grow with the sizes. The
 * two-point Gauss rule for sums is exact for costs that are cubic in the loop index.
 */
final class Costs {
  /** One iteration of each enclosing loop: the value of each part, and how often it counts. */
  private record Sample(double weight, Map<Size, Double> sizes) {
    double of(Size size) {
      return requireNonNull(sizes.get(size));
    }
  }

  private record Nest(Optional<Declaration.Mode> mode, Optional<Size.Range> range) {}

  private record Priced(Operation operation, List<Type> operands) {}

  private final Typing typing;
  private final Budget budget;
  private final List<Sample> samples;
  private final Map<Nest, Costs> inner = new HashMap<>();
  private final Map<Priced, Double> known = new HashMap<>();

  private Costs(Typing typing, Budget budget, List<Sample> samples) {
    this.typing = typing;
    this.budget = budget;
    this.samples = samples;
  }

  static Costs outermost(Typing typing, Budget budget, Map<String, Double> sizes) {
    Map<Size, Double> symbols = new HashMap<>();
    sizes.forEach((name, value) -> symbols.put(new Size.Symbol(name), value));
    return new Costs(typing, budget, List.of(new Sample(1, symbols)));
  }

  double of(Call call) {
    Operation operation = call.operation();
    return known.computeIfAbsent(
        new Priced(operation, call.operandTypes()),
        key ->
            operation
                .cost()
                .map(
                    cost ->
                        sum(cost, Functions.constant(typing.scope(call))::apply, operation.place()))
                .orElse(0.0));
  }

  /** What a loop costs beyond its body. */
  double overhead(Loop loop) {
    Nest nest = nest(loop);
    return nest.mode()
        .map(m -> sum(m.cost(), sample -> scope(nest, sample), m.place()))
        .orElse(0.0);
  }

  private double sum(Expr cost, Function<Sample, Map<String, Object>> scope, Place place) {
    budget.spend(samples.size());
    return samples.stream()
        .mapToDouble(sample -> sample.weight() * evaluate(cost, scope.apply(sample), sample, place))
        .sum();
  }

  private double evaluate(Expr cost, Map<String, Object> scope, Sample sample, Place place) {
    double value = Refusal.at(place, () -> typing.evaluator(sample::of).number(cost, scope));
    if (!Double.isFinite(value) || value < 0) {
      throw new Refusal(place, "a cost must be finite and not negative, but this one is " + value);
    }
    return value;
  }

  private static Map<String, Object> scope(Nest nest, Sample sample) {
    return Map.of("extent", nest.range().map(range -> sample.of(range.extent())).orElse(1.0));
  }

  private static Nest nest(Loop loop) {
    return new Nest(loop.header().mode(), loop.header().range());
  }

  /** The costs in a loop's body. Loops over the same range share them. */
  Costs inside(Loop loop) {
    return inner.computeIfAbsent(nest(loop), this::enter);
  }

  private Costs enter(Nest nest) {
    List<Sample> nested = new ArrayList<>();
    for (Sample outer : samples) {
      budget.spend(outer.sizes().size());
      double share =
          nest.mode()
              .map(m -> evaluate(m.share(), scope(nest, outer), outer, m.place()))
              .orElse(1.0);
      Sample shared = new Sample(outer.weight() * share, outer.sizes());
      nested.addAll(nest.range().map(range -> iterations(shared, range)).orElse(List.of(shared)));
    }
    return new Costs(typing, budget, nested);
  }

  private static List<Sample> iterations(Sample outer, Size.Range range) {
    double extent = outer.of(range.extent());
    double block = range.block().value();
    double full = Math.floor(extent / block);
    List<Sample> iterations = new ArrayList<>();
    if (full == 1) {
      iterations.add(iteration(outer, range, 1, 0, block));
    } else if (full > 1) {
      double middle = (full - 1) / 2;
      double spread = Math.sqrt((full * full - 1) / 12);
      iterations.add(iteration(outer, range, full / 2, (middle - spread) * block, block));
      iterations.add(iteration(outer, range, full / 2, (middle + spread) * block, block));
    }
    if (extent > full * block) {
      iterations.add(iteration(outer, range, 1, full * block, extent - full * block));
    }
    return iterations;
  }

  private static Sample iteration(
      Sample outer, Size.Range range, double count, double before, double current) {
    Map<Size, Double> sizes = new HashMap<>(outer.sizes());
    sizes.put(new Size.Part(range, 0), before);
    sizes.put(new Size.Part(range, 1), current);
    sizes.put(new Size.Part(range, 2), Math.max(0, outer.of(range.extent()) - before - current));
    return new Sample(outer.weight() * count, sizes);
  }
}
