package org.dxter.internal.c.algebra;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Joins products that each take a part of one matrix into a triangular or symmetric product. */
final class Triangles {
  private Triangles() {}

  static List<Piece> joined(List<Piece> pieces) {
    for (int first = 0; first < pieces.size(); first++) {
      // Additions to one target can be made in any order.
      for (int second = first + 1;
          second < pieces.size() && addAlike(pieces.get(first), pieces.get(second));
          second++) {
        Optional<Piece> both =
            sum((Piece.Equation) pieces.get(first), (Piece.Equation) pieces.get(second));
        if (both.isPresent()) {
          List<Piece> fewer = new ArrayList<>(pieces);
          fewer.set(first, both.get());
          fewer.remove(second);
          return joined(fewer);
        }
      }
    }
    return pieces;
  }

  private static boolean addAlike(Piece a, Piece b) {
    return a instanceof Piece.Equation x
        && b instanceof Piece.Equation y
        && x.kind() == Piece.Equation.Kind.ADD
        && y.kind() == Piece.Equation.Kind.ADD
        && x.target().equals(y.target());
  }

  private static Optional<Piece> sum(Piece.Equation a, Piece.Equation b) {
    if (!a.coefficient().equals(b.coefficient()) || a.chain().size() != b.chain().size()) {
      return Optional.empty();
    }
    int[] differing =
        IntStream.range(0, a.chain().size())
            .filter(at -> !a.chain().get(at).equals(b.chain().get(at)))
            .toArray();
    if (differing.length != 1) {
      return Optional.empty();
    }
    MatrixFactor x = a.chain().get(differing[0]);
    MatrixFactor y = b.chain().get(differing[0]);
    return sum(x, y)
        .or(() -> sum(y, x))
        .map(
            whole -> {
              List<MatrixFactor> chain = new ArrayList<>(a.chain());
              chain.set(differing[0], whole);
              return new Piece.Equation(
                  ImmutableList.copyOf(Iterables.concat(a.steps(), b.steps())),
                  a.kind(),
                  a.target(),
                  a.coefficient(),
                  chain);
            });
  }

  private static Optional<MatrixFactor> sum(MatrixFactor strict, MatrixFactor other) {
    if (strict.form() != MatrixFactor.Form.STRICT) {
      return Optional.empty();
    } else if (other.form() == MatrixFactor.Form.DIAGONAL
        && strict.view().hasDiagonal(other.view())) {
      return Optional.of(strict.as(MatrixFactor.Form.TRIANGULAR));
    }
    return Optional.of(other.as(MatrixFactor.Form.SYMMETRIC))
        .filter(whole -> other.equals(strict.transposed().as(MatrixFactor.Form.TRIANGULAR)));
  }
}
