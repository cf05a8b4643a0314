package org.dxter.internal.c.algebra;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.c.nest.Access;
import org.dxter.internal.c.tree.Atom;

/**
 * Reads a product of array elements as a product of matrices: a path from the counter of the
 * target's rows to that of its columns, which passes every counter once. A vector of ones fills in
 * where a counter is only summed over, or a value is only repeated.
 */
record Chain(Shape shape, Atom end) {
  private static final int MAX_FACTORS = 5;

  static Optional<List<MatrixFactor>> of(Shape shape, Access target, List<Access> loads) {
    Set<Atom> left = new LinkedHashSet<>(shape.ranges().keySet());
    left.remove(Shape.row(target));
    return loads.size() > MAX_FACTORS
        ? Optional.empty()
        : new Chain(shape, Shape.column(target)).from(Shape.row(target), loads, left).findFirst();
  }

  private Stream<List<MatrixFactor>> from(Atom here, List<Access> loads, Set<Atom> left) {
    if (here.equals(end) && loads.isEmpty() && left.isEmpty()) {
      return Stream.of(List.of());
    }
    List<Atom> next = ImmutableList.<Atom>builder().addAll(left).add(Shape.NONE).build();
    List<Supplier<Stream<List<MatrixFactor>>>> ways = new ArrayList<>();
    for (Access load : loads) {
      List<Access> rest = new ArrayList<>(loads);
      rest.remove(load);
      for (Atom there : next) {
        if (!there.equals(here)
            && Set.copyOf(load.counters())
                .equals(Sets.difference(Set.of(here, there), Set.of(Shape.NONE)))) {
          ways.add(() -> then(shape.factor(load, here, there), there, rest, left));
        }
      }
      if (load.counters().equals(List.of(here))
          && load.coordinates().stream().filter(at -> !at.counters().isEmpty()).count() == 2) {
        ways.add(
            () ->
                then(
                    MatrixFactor.of(shape.view(load), MatrixFactor.Form.DIAGONAL),
                    here,
                    rest,
                    left));
      }
    }
    for (Atom there : next) {
      if (here.equals(Shape.NONE) != there.equals(Shape.NONE)) {
        MatrixFactor ones =
            MatrixFactor.of(
                View.vector(shape.range(here.equals(Shape.NONE) ? there : here).length()),
                MatrixFactor.Form.ONES);
        ways.add(
            () -> then(here.equals(Shape.NONE) ? ones.transposed() : ones, there, loads, left));
      }
    }
    return ways.stream().flatMap(Supplier::get);
  }

  private Stream<List<MatrixFactor>> then(
      MatrixFactor factor, Atom there, List<Access> loads, Set<Atom> left) {
    return from(there, loads, Sets.difference(left, Set.of(there)))
        .map(rest -> Lists.asList(factor, rest.toArray(MatrixFactor[]::new)));
  }
}
