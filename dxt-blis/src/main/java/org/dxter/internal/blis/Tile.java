package org.dxter.internal.blis;

import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Expr;

/**
 * The shape of the innermost loop of a product.
 *
 * @param vector the bytes in a vector of the instruction set that it is for
 * @param high the vectors in each column of the tile
 * @param wide its columns, of real numbers
 * @param unroll the steps in one round of the loop
 */
record Tile(long vector, long high, long wide, long unroll) {
  private static final int LONGEST_SIDE = 16;

  /** That of the kernels' rules, or the one that the rules of the target ask for instead. */
  static Tile of(KnowledgeBase knowledge, String vector) {
    return new Tile(
        knowledge.parameter(vector),
        knowledge.parameter("tile_high"),
        knowledge.parameter("tile_wide"),
        knowledge.parameter("tile_unroll"));
  }

  /** All that the model in the kernels' rules leaves to be timed, with the usual one first. */
  static List<Tile> candidates(KnowledgeBase kernels) {
    Tile usual = of(kernels, "vector_bytes");
    Set<Tile> all = new LinkedHashSet<>(List.of(usual));
    for (int high = 1; high <= LONGEST_SIDE && usual.vector > 0; high++) {
      for (int wide = 1; wide <= LONGEST_SIDE; wide++) {
        Expr worthTrying = new Expr.Apply("worth_trying", new Expr.Num(high), new Expr.Num(wide));
        if (kernels.typing().evaluator().holds(worthTrying, Map.of())) {
          all.add(new Tile(usual.vector, high, wide, 1));
          all.add(new Tile(usual.vector, high, wide, 4));
        }
      }
    }
    return List.copyOf(all);
  }

  /** As the kernels' rules name them. */
  Map<String, Long> shape() {
    return ImmutableMap.of("tile_high", high, "tile_wide", wide, "tile_unroll", unroll);
  }

  /** As a profile keeps them. */
  Map<String, Long> parameters() {
    return ImmutableMap.<String, Long>builder()
        .put("tile_vector", vector)
        .putAll(shape())
        .buildOrThrow();
  }
}
