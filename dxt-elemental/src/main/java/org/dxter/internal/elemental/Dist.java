package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.List;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/** How one axis of a matrix is dealt out over an r x c grid of processes. */
enum Dist {
  MC,
  MR,
  VC,
  VR,
  STAR;

  /** A matrix's distribution as rules write it. */
  static Expr.Tuple pair(Type type) {
    return (Expr.Tuple) requireNonNull(type.traits().get("distribution"));
  }

  /** The distributions of a matrix's rows and of its columns. */
  static List<Dist> of(Type type) {
    return pair(type).items().stream()
        .map(Expr::toString)
        .map(d -> d.equals("*") ? STAR : valueOf(d))
        .toList();
  }

  /** The same for the storage beneath any transposing view. */
  static List<Dist> stored(Type type) {
    return Transposition.of(type).transposes() ? Lists.reverse(of(type)) : of(type);
  }

  /** MC or MR, whichever this can be aligned with. */
  Dist family() {
    return switch (this) {
      case MC, VC -> MC;
      case MR, VR -> MR;
      case STAR -> STAR;
    };
  }

  /** The axis of a matrix that is dealt out in this family. */
  static int axis(Type type, Dist family) {
    return Lists.transform(of(type), Dist::family).indexOf(family);
  }

  /** The families in which a matrix has an alignment. */
  static List<Dist> families(Type type) {
    return Matrices.isMatrix(type)
        ? of(type).stream().map(Dist::family).filter(family -> family != STAR).toList()
        : List.of();
  }
}
