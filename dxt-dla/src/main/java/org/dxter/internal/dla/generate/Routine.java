package org.dxter.internal.dla.generate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;

/**
 * A seed as a library holds it: the winners for several shapes and machines, to choose from at run
 * time.
 */
public record Routine(List<Generated> winners) {
  /** The dissertation's small size, 5,000, is this fraction of its large one. */
  private static final int SMALL = 16;

  /** A further winner is worth its code if it beats the others by this much on its own shape. */
  private static final double GAIN = 1.01;

  /** The routines for some seeds, with winners for each of the target's machines. */
  public static List<Routine> all(
      Target target, Settings settings, List<String> seeds, Search.Progress progress) {
    List<Generator> machines =
        Parallel.map(
            target.libraryMachines(settings),
            machine -> new Generator(target, machine, seeds),
            Search.Progress.SILENT);
    List<Integer> positions = IntStream.range(0, machines.get(0).seeds().size()).boxed().toList();
    return Parallel.map(positions, position -> of(machines, position), progress);
  }

  private static Routine of(List<Generator> machines, int position) {
    List<Generated> winners = new ArrayList<>();
    for (Generator machine : machines) {
      Program seed = machine.seeds().get(position);
      for (Map<String, Long> shape : shapes(machine.sizes(seed))) {
        Generated next = machine.generate(seed, shape, Search.Progress.SILENT);
        double cost = next.result().best().cost();
        if (winners.stream()
            .allMatch(kept -> machine.costs(shape).total(kept.best().graph()) > GAIN * cost)) {
          winners.add(next);
        }
      }
    }
    return new Routine(List.copyOf(winners));
  }

  /** The sizes as given, and then each in turn made small, which makes another operand largest. */
  private static List<Map<String, Long>> shapes(Map<String, Long> sizes) {
    List<Map<String, Long>> shapes = new ArrayList<>(List.of(sizes));
    for (String name : sizes.size() > 1 ? sizes.keySet() : Set.<String>of()) {
      Map<String, Long> shape = new LinkedHashMap<>(sizes);
      shape.computeIfPresent(name, (key, large) -> Math.max(1, large / SMALL));
      shapes.add(shape);
    }
    return shapes;
  }

  public Generated first() {
    return winners.get(0);
  }
}
