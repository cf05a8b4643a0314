package org.dxter.internal.codegen.generate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.Solution;

/**
 * A seed as a library holds it: the winners for several shapes and machines, to choose from at run
 * time. The choices that a profile keeps come last.
 *
 * @param bounded what runs when there is no memory for the chosen winner's workspace
 */
public record Routine(
    List<Generated> winners, Optional<Generated> bounded, List<Generator> machines) {

  /** The routines for some seeds, with winners for each of the target's machines. */
  public static List<Routine> all(
      Target target,
      Settings settings,
      List<String> seeds,
      SearchCache space,
      Search.Progress progress) {
    List<Generator> machines =
        Parallel.map(
            target.libraries().libraryMachines(settings),
            machine -> new Generator(target, machine, seeds, Optional.of(space)),
            Search.Progress.SILENT);
    BoundedWinners bounded = new BoundedWinners(target, settings, seeds, space);
    List<Integer> positions = IntStream.range(0, machines.get(0).seeds().size()).boxed().toList();
    return Parallel.map(positions, position -> of(target, machines, bounded, position), progress);
  }

  private static Routine of(
      Target target, List<Generator> machines, BoundedWinners bounded, int position) {
    List<Generated> winners = new ArrayList<>();
    for (Generator machine : machines) {
      Program seed = machine.seeds().get(position);
      double gain = 1 + machine.parameter("least_gain") / 100.0;
      for (Map<String, Long> shape : shapes(target, machine, seed)) {
        Generated next = machine.generate(seed, shape, Search.Progress.SILENT);
        double cost = next.result().best().cost();
        if (winners.stream().allMatch(kept -> machine.cost(kept, shape) > gain * cost)) {
          winners.add(next);
        }
      }
    }
    winners.addAll(machines.get(0).choices(machines.get(0).seeds().get(position)));
    return new Routine(List.copyOf(winners), bounded.of(winners.get(0).seed()), machines);
  }

  /** Sizes that the user names take the place of the usual ones. */
  private static List<Map<String, Long>> shapes(Target target, Generator machine, Program seed) {
    if (seed.seed().real() && machine.parameter("complex") != 0) {
      return List.of();
    }
    return machine.isSized(seed)
        ? List.of(machine.sizes(seed))
        : target.libraries().libraryShapes(machine, seed);
  }

  /** All the code that the routine can run. */
  public List<Generated> code() {
    return Stream.concat(winners.stream(), bounded.stream()).toList();
  }

  /** What a later library is compared with. */
  public SearchCache.Shipped shipped() {
    SortedMap<String, Double> costs = new TreeMap<>();
    for (Generator machine : machines) {
      for (Map<String, Long> shape : shapes(first().target(), machine, first().seed())) {
        winners.forEach(
            each -> costs.merge(machine.shape(shape), machine.cost(each, shape), Math::min));
      }
    }
    return new SearchCache.Shipped(
        costs,
        code().stream()
            .flatMap(each -> each.result().best().derivation().stream())
            .map(Solution.Line::rule)
            .toList());
  }

  public Generated first() {
    return winners.get(0);
  }
}
