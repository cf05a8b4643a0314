package org.dxter.internal.elemental;

import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.numeric.Trial;

/** Which entries of a matrix each simulated process knows, before or after a collective. */
interface KnownEntries {
  Optional<Complex> at(int process, int row, int column);

  /** Each process learns what its group knows. Copies that disagree give NaN. */
  default KnownEntries fetched(String group) {
    return combined(group, (first, next) -> Trial.close(first, next) ? first : Complex.NaN);
  }

  /** Each process learns the sum of the copies in its group. */
  default KnownEntries summed(String group) {
    return combined(group, Complex::add);
  }

  private KnownEntries combined(String group, BinaryOperator<Complex> combine) {
    List<List<Integer>> groups =
        IntStream.range(0, DistributedMatrix.PROCESSES).mapToObj(p -> members(group, p)).toList();
    return (process, row, column) -> {
      Optional<Complex> known = Optional.empty();
      for (int member : groups.get(process)) {
        Optional<Complex> copy = at(member, row, column);
        if (copy.isPresent()) {
          known =
              Optional.of(known.isPresent() ? combine.apply(known.get(), copy.get()) : copy.get());
        }
      }
      return known;
    };
  }

  /** The processes that a process may hear from in a collective, by its name in the cost model. */
  private static List<Integer> members(String name, int process) {
    Predicate<Integer> member =
        switch (name) {
          case "nobody" -> other -> other == process;
          case "row" ->
              other ->
                  DistributedMatrix.rank(Dist.MC, other)
                      == DistributedMatrix.rank(Dist.MC, process);
          case "column" ->
              other ->
                  DistributedMatrix.rank(Dist.MR, other)
                      == DistributedMatrix.rank(Dist.MR, process);
          case "grid" -> other -> true;
          default ->
              throw Diagnostic.unknown("group", name, List.of("nobody", "row", "column", "grid"));
        };
    return IntStream.range(0, DistributedMatrix.PROCESSES).boxed().filter(member).toList();
  }
}
