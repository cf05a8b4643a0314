package org.dxter.internal.dla.derive;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Says of some extents which parts they consist of. The others stay as they are. */
record Cut(ImmutableMap<Extent, List<Integer>> parts) {
  static final Cut NONE = new Cut(ImmutableMap.of());

  /** Into the parts 1 and 2, whose blocks are the quadrants. */
  static Cut inTwo(Collection<Integer> sizes) {
    return into(sizes, List.of(1, 2));
  }

  static Cut inThree(Collection<Integer> sizes) {
    return into(sizes, List.of(0, 1, 2));
  }

  private static Cut into(Collection<Integer> sizes, List<Integer> parts) {
    Map<Extent, List<Integer>> all = new HashMap<>();
    sizes.forEach(size -> all.put(Extent.whole(size), parts));
    return new Cut(ImmutableMap.copyOf(all));
  }

  List<Extent> parts(Extent extent) {
    return parts.getOrDefault(extent, List.of(extent.part())).stream()
        .map(part -> new Extent(extent.size(), part))
        .toList();
  }

  /** The blocks of some storage that it holds, row by row. */
  List<Block> blocks(Factor storage) {
    List<Block> blocks = new ArrayList<>();
    for (Extent row : parts(storage.rows())) {
      for (Extent column : parts(storage.columns())) {
        blocks.add(new Block(storage.block().operand(), row, column));
      }
    }
    blocks.removeIf(block -> !storage.stores(block));
    return blocks;
  }

  /** What each smaller block holds, given what the larger ones do. */
  Map<Block, Polynomial> refine(Map<Block, Polynomial> state, Equation equation) {
    Map<Block, Polynomial> finer = new LinkedHashMap<>();
    state.forEach(
        (block, value) ->
            blocks(equation.storage(block))
                .forEach(part -> finer.put(part, value.at(part.rows(), part.columns(), this))));
    return finer;
  }
}
