package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Source;

/** How a library's routine picks a winner at run time: by the class of each of its sizes. */
final class SizeClasses {
  private static final long LARGE = 3000;

  /**
   * The largest size of each class but the last. From 96 up, operands that are not packed can crowd
   * each other out of the first-level cache.
   */
  private static final ImmutableList<Integer> EDGES = ImmutableList.of(48, 88, 440, 1500);

  /** A size that stands for each class. */
  private static final ImmutableList<Long> TYPICAL = ImmutableList.of(24L, 72L, 240L, 800L, LARGE);

  /** The last class has no end. Beside small sizes, those far into it are what counts. */
  private static final long VERY_LONG = 100_000;

  /** Further sizes of a seed are taken to be middling, which keeps the table small. */
  private static final int MOST_SIZES = 3;

  private SizeClasses() {}

  /** A team and one thread, with kernels for unpacked operands and then without. */
  static List<Settings> machines(Settings settings) {
    Settings real = settings.type('d');
    Settings complex = settings.type('z');
    return List.of(real, real.parameter("threads", 1), complex, complex.parameter("threads", 1));
  }

  /** One thread, with the rules that work a few small blocks at a time. */
  static Settings boundedMachine(Settings settings) {
    String name = "bounded.dxt";
    Source rules = new Source("blis/" + name, requireNonNull(Bundle.files("blis", name).get(name)));
    return settings.type('d').parameter("threads", 1).knowledge(rules);
  }

  /** Cubes of the classes that suit the machine, and for a team the extreme shapes. */
  static List<Map<String, Long>> shapes(Generator machine, Program seed) {
    boolean team = machine.parameter("threads") > 1;
    long small = TYPICAL.get(0);
    Set<Map<String, Long>> shapes = new LinkedHashSet<>();
    for (long size : (team ? TYPICAL.subList(2, 5) : TYPICAL.subList(0, 3)).reverse()) {
      shapes.add(Maps.toMap(seed.sizes(), name -> size));
    }
    for (String odd : team && seed.sizes().size() > 1 ? seed.sizes() : List.<String>of()) {
      shapes.add(Maps.toMap(seed.sizes(), name -> name.equals(odd) ? small : LARGE));
      shapes.add(Maps.toMap(seed.sizes(), name -> name.equals(odd) ? LARGE : small));
    }
    return shapes.stream().map(SizeClasses::stretched).distinct().toList();
  }

  private static Map<String, Long> stretched(Map<String, Long> sizes) {
    boolean lone =
        sizes.size() > 1
            && sizes.values().stream().filter(size -> size > TYPICAL.get(1)).count() == 1;
    return Maps.toMap(
        sizes.keySet(),
        name ->
            lone && Objects.equals(sizes.get(name), LARGE)
                ? VERY_LONG
                : requireNonNull(sizes.get(name)));
  }

  /** The sizes that the table is indexed by. */
  static List<String> axes(Program seed) {
    return seed.sizes().stream().limit(MOST_SIZES).toList();
  }

  /** The cheapest winner for each combination of classes. The last axis varies fastest. */
  static List<Integer> table(Routine routine, boolean unpacked) {
    Generated first = routine.first();
    List<String> axes = axes(first.seed());
    List<Integer> table = new ArrayList<>();
    for (List<Long> cell : Lists.cartesianProduct(Collections.nCopies(axes.size(), TYPICAL))) {
      Map<String, Long> sizes =
          stretched(
              Maps.toMap(
                  first.seed().sizes(),
                  name -> axes.contains(name) ? cell.get(axes.indexOf(name)) : TYPICAL.get(2)));
      boolean team = first.flops(sizes) * (unpacked ? 1 : 4) >= 2.0 * first.parameter("per_thread");
      Generator machine = routine.machines().get((unpacked ? 0 : 2) + (team ? 0 : 1));
      table.add(
          IntStream.range(0, routine.winners().size())
              .mapToObj(
                  i ->
                      Map.entry(
                          i,
                          isKept(routine.winners().get(i), cell, unpacked)
                              ? 0
                              : machine.cost(routine.winners().get(i), sizes)))
              .min(Map.Entry.comparingByValue())
              .orElseThrow()
              .getKey());
    }
    return table;
  }

  /** A choice from a profile serves the classes in which it was measured. */
  private static boolean isKept(Generated winner, List<Long> cell, boolean real) {
    return winner.choice().isPresent()
        && winner.settings().isComplex() != real
        && winner.sizes().values().stream()
            .limit(MOST_SIZES)
            .map(size -> TYPICAL.get((int) EDGES.stream().filter(edge -> size > edge).count()))
            .toList()
            .equals(cell);
  }

  /** The C expression for the class of a size. */
  static String classOf(String size) {
    return String.join(" + ", Lists.transform(EDGES, edge -> "(%s > %s)".formatted(size, edge)));
  }

  static int count() {
    return TYPICAL.size();
  }
}
