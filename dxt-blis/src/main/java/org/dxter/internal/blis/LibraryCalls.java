package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.Decision;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.dispatch.Quantity;
import org.dxter.internal.codegen.dispatch.Quantity.Variable;
import org.dxter.internal.codegen.dispatch.Sample;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Source;

/** The calls that a threaded library has winners for, and those that its routines tell apart. */
final class LibraryCalls implements Dispatch.Calls {
  static final Variable COMPLEX = Variable.parameter("complex");
  static final Variable THREADS = Variable.parameter("threads");

  private static final long THIN = 4;
  private static final long SMALL = 24;
  private static final long MIDDLING = 240;
  private static final long LARGE = 3000;

  /**
   * The largest size of each class but the last. From 96 up, operands that are not packed can crowd
   * each other out of the first-level cache.
   */
  private static final ImmutableList<Double> EDGES =
      ImmutableList.of(8.0, 48.0, 88.0, 440.0, 1500.0);

  /** A size that stands for each class. */
  private static final ImmutableList<Long> TYPICAL =
      ImmutableList.of(THIN, SMALL, 72L, MIDDLING, 800L, LARGE);

  /** The last class has no end. Beside small sizes, those far into it are what counts. */
  private static final long VERY_LONG = 100_000;

  /** Further sizes of a seed are taken to be middling, which keeps the samples few. */
  private static final int MOST_SIZES = 3;

  private final double perThread;
  private final Quantity threads;
  private final List<Sample.Machine> machines = new ArrayList<>();
  private final Map<List<Object>, Sample> samples = new ConcurrentHashMap<>();

  LibraryCalls(KnowledgeBase knowledge) {
    perThread = knowledge.parameter("per_thread");
    double all = Math.max(2, knowledge.parameter(THREADS.name()));
    List<Double> teams =
        Stream.concat(Stream.of(1.0, 2.0, 4.0, 16.0, 64.0).filter(n -> n < all), Stream.of(all))
            .toList();
    threads =
        new Quantity(
            THREADS,
            IntStream.range(1, teams.size())
                .mapToObj(i -> Math.floor(Math.sqrt(teams.get(i - 1) * teams.get(i))))
                .toList());
    for (List<Double> each : Lists.cartesianProduct(List.of(0.0, 1.0), teams)) {
      machines.add(
          Sample.Machine.of(
              knowledge, Map.of(COMPLEX.name(), each.get(0), THREADS.name(), each.get(1))));
    }
  }

  /** A team and one thread: on real data and on complex. */
  static List<Settings> machines(Settings settings) {
    return Stream.of(settings.type('d'), settings.type('z'))
        .flatMap(team -> Stream.of(team, team.parameter(THREADS.name(), 1)))
        .toList();
  }

  /** One thread, with the rules that work a few small blocks at a time. */
  static Settings boundedMachine(Settings settings) {
    String name = "bounded.dxt";
    Source rules = new Source("blis/" + name, requireNonNull(Bundle.files("blis", name).get(name)));
    return settings.type('d').parameter(THREADS.name(), 1).knowledge(rules);
  }

  /**
   * Cubes that suit the machine, and for a team the extreme shapes. Every winner serves every
   * machine, so complex data needs few of its own.
   */
  static List<Map<String, Long>> shapes(Generator machine, Program seed) {
    boolean team = machine.parameter(THREADS.name()) > 1;
    boolean real = machine.parameter(COMPLEX.name()) == 0;
    List<Long> cubes;
    if (real) {
      cubes = team ? List.of(LARGE, 800L, MIDDLING) : List.of(LARGE, MIDDLING, 72L, SMALL, THIN);
    } else {
      cubes = team ? List.of(LARGE, MIDDLING) : List.of(MIDDLING, SMALL);
    }
    List<Map<String, Long>> shapes = new ArrayList<>();
    cubes.forEach(size -> shapes.add(Machines.sizes(seed.sizes(), name -> size)));
    List<String> open = open(seed.sizes());
    if (team && open.size() > 1) {
      for (String odd : open) {
        shapes.add(Machines.sizes(seed.sizes(), name -> name.equals(odd) ? SMALL : LARGE));
        shapes.add(Machines.sizes(seed.sizes(), name -> name.equals(odd) ? LARGE : SMALL));
        if (real) {
          shapes.add(Machines.sizes(seed.sizes(), name -> name.equals(odd) ? THIN : LARGE));
        }
      }
    }
    return shapes.stream().map(LibraryCalls::stretched).distinct().toList();
  }

  private static Map<String, Long> stretched(Map<String, Long> sizes) {
    boolean lone =
        open(sizes.keySet()).size() > 1
            && open(sizes.keySet()).stream()
                    .filter(name -> requireNonNull(sizes.get(name)) > TYPICAL.get(2))
                    .count()
                == 1;
    return Machines.sizes(
        List.copyOf(sizes.keySet()),
        name ->
            lone && Objects.equals(sizes.get(name), LARGE)
                ? VERY_LONG
                : requireNonNull(sizes.get(name)));
  }

  private static List<String> axes(Generated routine) {
    return open(routine.seed().sizes()).stream().limit(MOST_SIZES).toList();
  }

  /** The sizes that are no numbers. */
  private static List<String> open(Collection<String> sizes) {
    return sizes.stream().filter(name -> Operand.Spec.constant(name).isEmpty()).toList();
  }

  /** A tiny call has no time to evaluate costs, so they are compared in advance, for each class. */
  @Override
  public Decision decision(Routine routine) {
    return Decision.tree(routine, quantities(routine.first()), samples(routine));
  }

  private List<Quantity> quantities(Generated routine) {
    return Stream.concat(
            axes(routine).stream().map(name -> new Quantity(Variable.size(name), EDGES)),
            Stream.of(threads, new Quantity(COMPLEX, List.of(0.0))))
        .toList();
  }

  /** Each combination of classes, on each team that a call of twice those sizes could take. */
  private List<Sample> samples(Routine routine) {
    Generated first = routine.first();
    List<String> axes = axes(first);
    List<Sample> all = new ArrayList<>();
    for (List<Long> cell : Lists.cartesianProduct(Collections.nCopies(axes.size(), TYPICAL))) {
      Map<String, Long> sizes =
          stretched(
              Machines.sizes(
                  first.seed().sizes(),
                  name -> axes.contains(name) ? cell.get(axes.indexOf(name)) : MIDDLING));
      double flops = work(first, sizes);
      double flopsAtTwice = work(first, Maps.transformValues(sizes, size -> 2 * size));
      for (Sample.Machine machine : machines) {
        double team = machine.parameter(THREADS);
        if (team == 1 || worth(flopsAtTwice, machine) > threads.around(team).lowerEndpoint()) {
          Sample.Machine priced = pricedOn(machine, sizes, flops);
          all.add(new Sample(sample(machine, sizes).values(), sample(priced, sizes).costs()));
        }
      }
    }
    return all;
  }

  /** The flops that decide how many threads a call takes, as {@link Launch#worth} counts them. */
  private static double work(Generated routine, Map<String, Long> sizes) {
    ToDoubleFunction<Size> value =
        size ->
            size.atoms().mapToDouble(atom -> requireNonNull(sizes.get("" + atom))).max().orElse(0);
    double entries =
        Launch.shapes(routine.seed())
            .mapToDouble(
                both -> value.applyAsDouble(both.get(0)) * value.applyAsDouble(both.get(1)))
            .sum();
    return Math.max(routine.flops(sizes), routine.parameter("per_entry") * entries);
  }

  private Sample sample(Sample.Machine machine, Map<String, Long> sizes) {
    return samples.computeIfAbsent(List.of(machine, sizes), key -> machine.at(sizes));
  }

  /**
   * The costs favour thin steps too much for one thread on real data of middling size. Such a call
   * is measurably faster by the winner for four threads.
   */
  private Sample.Machine pricedOn(Sample.Machine machine, Map<String, Long> sizes, double flops) {
    boolean misjudged =
        machine.parameter(THREADS) == 1
            && machine.parameter(COMPLEX) == 0
            && sizes.values().stream().allMatch(size -> size <= MIDDLING)
            && worth(flops, machine) > 1;
    if (!misjudged) {
      return machine;
    }
    return machines.stream()
        .filter(other -> other.parameter(COMPLEX) == 0 && other.parameter(THREADS) <= 4)
        .max(Comparator.comparingDouble(other -> other.parameter(THREADS)))
        .orElseThrow();
  }

  /** The threads that so many flops on real data are worth on a machine's type. */
  private double worth(double flops, Sample.Machine machine) {
    Expr real = new Expr.Apply("flops", new Expr.Num(flops));
    return Math.floor(machine.typing().evaluator().formula(real, Map.of()).at() / perThread);
  }

  /** The classes in which it was measured. */
  @Override
  public Map<Variable, Range<Double>> servedBy(Generated kept) {
    Map<Variable, Range<Double>> calls = new HashMap<>();
    for (String name : axes(kept)) {
      Quantity size = new Quantity(Variable.size(name), EDGES);
      calls.put(Variable.size(name), size.around(requireNonNull(kept.sizes().get(name))));
    }
    double limit = (double) kept.choice().orElseThrow().workers().count();
    calls.put(THREADS, threads.around(Math.min(limit, Math.floor(kept.flops() / perThread))));
    calls.put(COMPLEX, kept.settings().isComplex() ? Range.greaterThan(0.0) : Range.atMost(0.0));
    return calls;
  }
}
