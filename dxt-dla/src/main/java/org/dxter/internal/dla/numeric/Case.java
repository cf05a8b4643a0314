package org.dxter.internal.dla.numeric;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;

/**
 * The sizes and the block size on which both sides of a rule run.
 *
 * @param number that of the {@link Trial}
 * @param variant the sort of data, as {@link Samples} numbers them
 * @param bounded the sizes that the rule's condition keeps within the block size
 */
record Case(int number, int variant, Map<Size, Integer> sizes, int block, Set<Size> bounded) {
  /** Coprime to the simulated grid, so that blocks start on every process in turn. */
  private static final int BLOCK = 5;

  /**
   * The first numbers give several ragged blocks, and later ones small or empty sizes as well. Each
   * loop may take a block off what the one around it leaves, so a second case has a block for each
   * loop, and more before and after them.
   */
  static List<Case> of(int number, Set<Size> sizes, Set<Size> bounded, int loops) {
    boolean large = number < Trial.KINDS;
    Case usual = draw(number, sizes, bounded, BLOCK, large ? 2 * BLOCK + 1 : 0, 3 * BLOCK);
    return large && loops > 0
        ? List.of(usual, draw(number, sizes, bounded, 2, 2 * loops + 5, 2 * loops + 9))
        : List.of(usual);
  }

  private static Case draw(
      int number, Set<Size> sizes, Set<Size> bounded, int block, int from, int to) {
    Random random = new Random(31L * number);
    return new Case(
        number,
        0,
        Maps.toMap(
            sizes,
            size ->
                bounded.contains(size)
                    ? random.nextInt(Math.min(from, block - 1), block + 1)
                    : random.nextInt(from, to)),
        block,
        bounded);
  }

  /** The cases with real data in place of complex, a smaller block size, or one smaller size. */
  Stream<Case> simpler() {
    Stream<Case> real =
        number % 2 == 0
            ? Stream.of()
            : Stream.of(new Case(number - 1, variant, sizes, block, bounded));
    Stream<Case> finer =
        IntStream.range(1, block)
            .filter(less -> bounded.stream().allMatch(size -> size(size) <= less))
            .mapToObj(less -> new Case(number, variant, sizes, less, bounded));
    Stream<Case> smaller =
        sizes.keySet().stream()
            .flatMap(size -> IntStream.range(0, size(size)).mapToObj(less -> with(size, less)));
    return Streams.concat(real, finer, smaller);
  }

  Case variant(int other) {
    return new Case(number, other, sizes, block, bounded);
  }

  int size(Size size) {
    return requireNonNull(sizes.get(size));
  }

  private Case with(Size size, int value) {
    return new Case(
        number,
        variant,
        ImmutableMap.<Size, Integer>builder().putAll(sizes).put(size, value).buildKeepingLast(),
        block,
        bounded);
  }
}
