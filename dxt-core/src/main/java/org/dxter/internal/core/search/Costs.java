package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Formula;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.SourceLocation;

/**
 * Prices nodes at one depth of a loop nest, summed over all iterations of the loops around them.
 *
 * <p>A few weighted samples stand for the iterations, so the work does not grow with the sizes. The
 * two-point Gauss rule for sums is exact for costs that are cubic in the loop index.
 */
public final class Costs {
  /**
   * One iteration of each enclosing loop: how often it counts, the value of each part, and how much
   * of its extent the innermost loop has yet to do.
   */
  private record Sample(double weight, Map<Size, Double> sizes, double remaining) {
    double of(Size size) {
      Double known = sizes.get(size);
      return known != null
          ? known
          : size.at(
              atom ->
                  atom.constant().isPresent()
                      ? atom.constant().getAsInt()
                      : requireNonNull(sizes.get(atom)));
    }

    Sample times(double factor) {
      return new Sample(weight * factor, sizes, remaining);
    }
  }

  /**
   * The first arm of a branch is the one that is expected. The other only has to be the best too.
   */
  public static final double UNEXPECTED = 1e-4;

  /**
   * All that the costs in a loop depend on.
   *
   * @param seen for a task, the sizes of its operands
   */
  private record Nest(
      Optional<Declaration.Mode> mode,
      Optional<Size.Range> range,
      Entry entry,
      double runs,
      Optional<Set<Size>> seen) {}

  private final Typing typing;
  private final List<Sample> samples;
  private final double groups;
  private final Map<Nest, Costs> inner = new ConcurrentHashMap<>();
  private final Map<Nest, Double> overheads = new ConcurrentHashMap<>();
  private final Map<Typing.Signature, Double> known = new ConcurrentHashMap<>();
  private final Map<String, Planner> planners = new ConcurrentHashMap<>();

  private Costs(Typing typing, List<Sample> samples, double groups) {
    this.typing = typing;
    this.groups = groups;
    this.samples = samples;
  }

  /** The costs outside all loops. Searches at the same sizes may share them. */
  public static Costs outermost(Typing typing, Map<String, Double> sizes) {
    Map<Size, Double> symbols = new HashMap<>();
    sizes.forEach((name, value) -> symbols.put(new Size.Symbol(name), value));
    return at(typing, symbols);
  }

  /** The costs of one run of a graph, whose sizes may be parts of others. */
  public static Costs at(Typing typing, Map<Size, Double> sizes) {
    return new Costs(typing, List.of(new Sample(1, sizes, 0)), 1);
  }

  /** What the samples take to set up, which triples with each level of loops. */
  long work() {
    return samples.isEmpty() ? 0 : (long) samples.size() * samples.get(0).sizes().size();
  }

  public double of(Call call) {
    return call.isView() ? 0 : of(new Typing.Signature(call.operation(), call.operandTypes()));
  }

  public double of(Typing.Signature call) {
    return known.computeIfAbsent(call, this::sum);
  }

  private double sum(Typing.Signature call) {
    Formula cost = typing.cost(call, groups);
    List<Size> sizes = Typing.sizes(call);
    double sum = 0;
    for (Sample sample : samples) {
      double[] values = new double[sizes.size()];
      Arrays.setAll(values, i -> sample.of(sizes.get(i)));
      sum += sample.weight() * checked(cost.at(values), call.operation().location());
    }
    return sum;
  }

  /** The cost of a graph with all its loops. */
  public double total(Graph graph) {
    return graph.nodes(Call.class).stream().mapToDouble(this::of).sum()
        + graph.nodes(Loop.class).stream()
            .mapToDouble(loop -> overhead(loop) + inside(loop).total(loop.body()))
            .sum();
  }

  /** A planner that works at these costs. */
  Planner planner(String name) {
    return planners.computeIfAbsent(
        name, key -> requireNonNull(typing.domain().planners().get(key)).create(typing, this::of));
  }

  /** What a loop costs beyond its body. */
  public double overhead(Loop loop) {
    return overheads.computeIfAbsent(
        nest(loop),
        nest ->
            samples.stream()
                .mapToDouble(s -> s.weight() * ofMode(nest, Declaration.Mode::cost, s).orElse(0.0))
                .sum());
  }

  private Optional<Double> ofMode(
      Nest nest, Function<Declaration.Mode, Expr> clause, Sample sample) {
    double extent = nest.range().map(range -> sample.of(range.extent())).orElse(1.0);
    Map<String, Object> known =
        Map.of(
            "extent", new Formula.Constant(extent),
            "remaining", new Formula.Constant(sample.remaining()));
    return nest.mode().map(mode -> value(mode, clause.apply(mode), known));
  }

  private double value(Declaration.Mode mode, Expr clause, Map<String, Object> known) {
    Map<String, Object> scope = new HashMap<>(known);
    scope.put(Typing.GROUPS, new Formula.Constant(groups));
    Formula formula =
        Diagnostic.at(mode.location(), () -> typing.evaluator().formula(clause, scope));
    return checked(formula.at(), mode.location());
  }

  private static double checked(double cost, SourceLocation location) {
    if (!Double.isFinite(cost) || cost < 0) {
      throw new Diagnostic(
          location, "a cost must be finite and not negative, but this one is " + cost);
    }
    return cost;
  }

  private static Nest nest(Loop loop) {
    Entry entry = loop.header().entry();
    return new Nest(
        loop.header().mode(),
        loop.header().range(),
        entry instanceof Entry.Joins ? Entry.PLAIN : entry,
        loop.runs(),
        Optional.of(loop).filter(Loop::isTask).map(Costs::sizes));
  }

  private static Set<Size> sizes(Loop loop) {
    return loop.inputs().stream()
        .flatMap(input -> input.type().sizes().stream())
        .flatMap(Size::atoms)
        .collect(ImmutableSet.toImmutableSet());
  }

  /** The costs in a loop's body. Loops over the same range share them. */
  public Costs inside(Loop loop) {
    return inner.computeIfAbsent(nest(loop), this::enter);
  }

  private Costs enter(Nest nest) {
    List<Sample> nested = new ArrayList<>();
    for (Sample outer : samples) {
      double share = ofMode(nest, Declaration.Mode::share, outer).orElse(1.0);
      Sample shared = outer.times(share * nest.runs());
      nested.addAll(
          nest.range()
              .map(
                  range ->
                      range.cut() || nest.entry() instanceof Entry.At
                          ? List.of(cut(shared, range, nest.entry()))
                          : iterations(shared, range))
              .orElseGet(() -> runs(shared, nest.entry())));
    }
    return new Costs(
        typing,
        nest.seen().map(seen -> merged(nested, seen)).orElse(nested),
        groups * nest.mode().map(this::among).orElse(1.0));
  }

  /**
   * A task sees only its blocks, so the iterations in which those have equal sizes count as one.
   */
  private static List<Sample> merged(List<Sample> samples, Set<Size> seen) {
    Map<Map<Size, Double>, Sample> alike = new LinkedHashMap<>();
    for (Sample sample : samples) {
      alike.merge(
          Maps.toMap(seen, sample::of),
          sample,
          (a, b) -> new Sample(a.weight() + b.weight(), a.sizes(), a.remaining()));
    }
    return List.copyOf(alike.values());
  }

  /** Each worker of a mode that names no groups is one of its own. */
  private double among(Declaration.Mode mode) {
    return mode.among().map(count -> value(mode, count, Map.of())).orElse(Double.POSITIVE_INFINITY);
  }

  /** The runs of a block that splits nothing. */
  private static List<Sample> runs(Sample outer, Entry entry) {
    if (entry instanceof Entry.Procedure procedure) {
      return calls(outer, procedure);
    } else if (entry instanceof Entry.Base base) {
      boolean within = outer.of(base.range().extent()) <= base.range().block().value();
      return within != base.first()
          ? List.of()
          : within ? iterations(outer, base.range()) : List.of(outer);
    }
    return List.of(
        entry instanceof Entry.Arm arm && !arm.first() ? outer.times(UNEXPECTED) : outer);
  }

  /** The calls of a recursion. Those with one extent count as one, at the mean of their sizes. */
  private static List<Sample> calls(Sample outer, Entry.Procedure procedure) {
    Size extent = procedure.halves().extent();
    TreeMap<Double, Sample> open = new TreeMap<>();
    Sample first =
        call(outer, outer, procedure, Lists.transform(procedure.sizes(), Size.Argument::first));
    open.put(first.of(extent), first);
    List<Sample> calls = new ArrayList<>();
    while (!open.isEmpty()) {
      Sample caller = open.pollLastEntry().getValue();
      calls.add(caller);
      for (Sample halves : iterations(caller, procedure.halves())) {
        for (List<Size> arguments : procedure.calls()) {
          Sample call = call(outer, halves, procedure, arguments);
          if (call.of(extent) >= caller.of(extent)) {
            throw new Diagnostic(
                extent
                    .atoms()
                    .map(side -> ((Size.Argument) side).name())
                    .collect(joining(" or ", "a recursive call must take one half of ", "")));
          }
          open.merge(call.of(extent), call, Costs::mean);
        }
      }
    }
    return calls;
  }

  private static Sample call(
      Sample outer, Sample caller, Entry.Procedure procedure, List<Size> arguments) {
    Map<Size, Double> sizes = new HashMap<>(outer.sizes());
    Streams.forEachPair(procedure.sizes().stream(), arguments.stream().map(caller::of), sizes::put);
    return new Sample(caller.weight(), sizes, outer.remaining());
  }

  private static Sample mean(Sample a, Sample b) {
    double share = b.weight() == 0 ? 0 : b.weight() / (a.weight() + b.weight());
    Map<Size, Double> sizes = new HashMap<>(a.sizes());
    sizes.replaceAll((size, value) -> value + share * (b.of(size) - value));
    return new Sample(a.weight() + b.weight(), sizes, a.remaining());
  }

  /**
   * A block that a scalar decides counts at its largest, as do those of a sweep that advances. One
   * that a scalar places lies in the middle.
   */
  private static Sample cut(Sample outer, Size.Range range, Entry entry) {
    double extent = outer.of(range.extent());
    if (entry instanceof Entry.At) {
      double block = Math.min(extent, range.block().value());
      return iteration(outer, range, 1, (extent - block) / 2, block);
    }
    if (!(entry instanceof Entry.Pace pace)) {
      return iteration(outer, range, 1, 0, extent);
    }
    double scale = extent / outer.of(pace.leader().extent());
    double before = outer.of(new Size.Part(pace.leader(), pace.opposed() ? 2 : 0));
    return iteration(
        outer, range, 1, scale * before, scale * outer.of(new Size.Part(pace.leader(), 1)));
  }

  private static List<Sample> iterations(Sample outer, Size.Range range) {
    double extent = outer.of(range.extent());
    double block = range.block().value();
    if (range.halved() && extent <= block) {
      return List.of();
    } else if (range.halved() || range.peeled()) {
      return List.of(
          iteration(outer, range, 1, 0, Size.Range.first(range.control(), extent, block)));
    }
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
    double remaining = Math.max(0, outer.of(range.extent()) - before - current);
    Map<Size, Double> sizes = new HashMap<>(outer.sizes());
    sizes.put(new Size.Part(range, 0), before);
    sizes.put(new Size.Part(range, 1), current);
    sizes.put(new Size.Part(range, 2), remaining);
    return new Sample(outer.weight() * count, sizes, remaining);
  }
}
