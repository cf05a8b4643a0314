package org.dxter.internal.c.algebra;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.nest.Access;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Product;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Poly;

/**
 * Gram-Schmidt on more vectors than each has entries is sure to scale pure rounding errors up to
 * length one. Reordering its sums would then change every digit, so its loops must run as written.
 */
public final class Orthogonalization {
  private Orthogonalization() {}

  /** For a nest of that kind, by how much the vectors' length exceeds their number. */
  public static List<Poly> slack(Nest nest) {
    if (nest.steps().stream().noneMatch(Orthogonalization::takesRoot)) {
      return List.of();
    }
    return nest.components().stream()
        .filter(steps -> steps.stream().anyMatch(Orthogonalization::takesRoot))
        .flatMap(steps -> steps.stream().flatMap(step -> slack(nest, step, steps).stream()))
        .toList();
  }

  private static boolean takesRoot(Assignment step) {
    return step.value()
        .parts()
        .anyMatch(part -> part instanceof CExpr.Call call && call.isOf(MathFunction.SQRT));
  }

  private static Product added(Assignment step) {
    return Product.of(step.increment().orElse(CExpr.Constant.ZERO), step.target());
  }

  /** A step may sum the squares of each vector, of which others take projections away. */
  private static Optional<Poly> slack(Nest nest, Assignment step, List<Assignment> recurrence) {
    List<CExpr> factors = added(step).above();
    if (step.domain().depth() != 2
        || factors.size() != 2
        || !factors.get(0).equals(factors.get(1))
        || !step.loads().contains(factors.get(0))) {
      return Optional.empty();
    }
    Access vector = nest.access(factors.get(0));
    boolean projected =
        recurrence.stream()
            .anyMatch(
                other ->
                    other.domain().depth() == 3
                        && added(other).negative()
                        && nest.access(other.target())
                            .storage()
                            .base()
                            .equals(vector.storage().base()));
    List<Poly> extents = step.domain().extents();
    return Optional.of(extents.get(1).minus(extents.get(0)))
        .filter(slack -> projected && vector.counters().size() == 2);
  }
}
