package org.dxter.internal.elemental;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.dla.matrix.Transposition;
import org.dxter.internal.dla.numeric.Dense;

/**
 * A matrix on the simulated 2 x 3 grid. Each process holds only its own entries; a scalar is held
 * by all.
 *
 * @param locals the entries of process (s, t), at position {@code s + ROWS * t}
 */
record DistributedMatrix(List<Dist> dists, List<Integer> sizes, List<Dense> locals) {
  static final int ROWS = 2;
  static final int COLUMNS = 3;
  static final int PROCESSES = ROWS * COLUMNS;

  static int stride(Dist dist) {
    return switch (dist) {
      case MC -> ROWS;
      case MR -> COLUMNS;
      case VC, VR -> PROCESSES;
      case STAR -> 1;
    };
  }

  static int rank(Dist dist, int process) {
    return switch (dist) {
      case MC -> process % ROWS;
      case MR -> process / ROWS;
      case VC -> process;
      case VR -> process / ROWS + COLUMNS * (process % ROWS);
      case STAR -> 0;
    };
  }

  /** A matrix of NaN, given the rank that owns index 0 in each family. */
  static DistributedMatrix blank(
      List<Dist> dists, List<Integer> sizes, ToIntFunction<Dist> alignment) {
    List<Integer> aligns =
        dists.stream().map(d -> d == Dist.STAR ? 0 : alignment.applyAsInt(d.family())).toList();
    IntFunction<Dense> local =
        process ->
            Dense.of(
                axis(dists.get(0), sizes.get(0), aligns.get(0), process),
                axis(dists.get(1), sizes.get(1), aligns.get(1), process),
                (i, j) -> Complex.NaN);
    return new DistributedMatrix(
        dists, sizes, IntStream.range(0, PROCESSES).mapToObj(local).toList());
  }

  private static Dense.Axis axis(Dist dist, int size, int alignment, int process) {
    int first = Math.floorMod(rank(dist, process) - alignment, stride(dist));
    return new Dense.Axis(new Dense.Axis(0, first, stride(dist)).below(size), first, stride(dist));
  }

  static DistributedMatrix everywhere(Dense matrix) {
    List<Integer> sizes = List.of(matrix.rows().length(), matrix.columns().length());
    return new DistributedMatrix(
        List.of(Dist.STAR, Dist.STAR), sizes, Collections.nCopies(PROCESSES, matrix));
  }

  /** The rank that owns index 0 in a family, or 0 if no axis is in it. */
  int alignment(Dist family) {
    int axis = Lists.transform(dists, Dist::family).indexOf(family);
    if (axis < 0) {
      return 0;
    }
    Dense corner = locals.get(0);
    return Math.floorMod(
        -(axis == 0 ? corner.rows() : corner.columns()).first(), stride(dists.get(axis)));
  }

  DistributedMatrix view(String name) {
    List<Dense> views = locals.stream().map(local -> local.view(name)).toList();
    return Transposition.ofView(name).transposes()
        ? new DistributedMatrix(Lists.reverse(dists), Lists.reverse(sizes), views)
        : this;
  }

  DistributedMatrix slice(int axis, int from, int to) {
    List<Integer> cut = new ArrayList<>(sizes);
    cut.set(axis, to - from);
    return new DistributedMatrix(
        dists, cut, locals.stream().map(each -> each.slice(axis, from, to)).toList());
  }

  DistributedMatrix join(DistributedMatrix next, int axis) {
    List<Integer> both = new ArrayList<>(sizes);
    both.set(axis, sizes.get(axis) + next.sizes.get(axis));
    return new DistributedMatrix(
        dists,
        both,
        Streams.zip(locals.stream(), next.locals.stream(), (a, b) -> a.join(b, axis)).toList());
  }

  /** An entry, if this process holds it. */
  Optional<Complex> held(int process, int row, int column) {
    Dense local = locals.get(process);
    return local.rows().holds(row) && local.columns().holds(column)
        ? Optional.of(local.get(local.rows().below(row), local.columns().below(column)))
        : Optional.empty();
  }

  Dense whole() {
    KnownEntries everyone = ((KnownEntries) this::held).fetched("grid");
    return Dense.of(
        Dense.Axis.whole(sizes.get(0)),
        Dense.Axis.whole(sizes.get(1)),
        (i, j) -> everyone.at(0, i, j).orElseThrow());
  }

  /** Gives each process its entries of a whole matrix. */
  DistributedMatrix fill(Dense matrix) {
    for (Dense local : locals) {
      for (int i = 0; i < local.rows().length(); i++) {
        for (int j = 0; j < local.columns().length(); j++) {
          local.set(i, j, matrix.get(local.rows().global(i), local.columns().global(j)));
        }
      }
    }
    return this;
  }
}
