package org.dxter.internal.c.calls;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.codegen.generate.Settings;

/** Gathers neighbouring equations into seeds, whose operands must be the same matrix or apart. */
public record Grouping(Function<Piece, Nest> nestOf, Backend backend) {
  /** Fusion is searched over all the statements of a seed at once. */
  private static final int MAX_STATEMENTS = 8;

  /** Runs of equations, and each other piece alone. */
  public List<List<Piece>> groups(List<Piece> pieces) {
    List<List<Piece>> groups = new ArrayList<>();
    for (Piece piece : pieces) {
      List<Piece> last = groups.isEmpty() ? List.of() : groups.get(groups.size() - 1);
      if (!last.isEmpty()
          && last.size() < MAX_STATEMENTS
          && last.stream().allMatch(other -> agree(piece, other))
          && scansNoMore(last, piece)) {
        last.add(piece);
      } else {
        groups.add(new ArrayList<>(List.of(piece)));
      }
    }
    return groups;
  }

  /** Fusion may move a factor, and is not worth a pass over the data to see that it can. */
  private boolean scansNoMore(List<Piece> group, Piece piece) {
    ToDoubleFunction<List<Piece>> words =
        pieces ->
            RangeChecks.before(pieces, nestOf.apply(piece).precision(), backend, false)
                .words(backend.mapping().parameter(Settings.SIZE));
    return words.applyAsDouble(ImmutableList.<Piece>builder().addAll(group).add(piece).build())
        <= words.applyAsDouble(group) + words.applyAsDouble(List.of(piece));
  }

  /** A solve stays alone, since its results are tested before anything else uses them. */
  private boolean agree(Piece a, Piece b) {
    return a instanceof Piece.Equation x
        && b instanceof Piece.Equation y
        && !x.solves()
        && !y.solves()
        && !disturbs(x.target(), y)
        && !disturbs(y.target(), x);
  }

  private boolean disturbs(MatrixFactor written, Piece.Equation other) {
    Nest nest = nestOf.apply(other);
    Stream<View> scalars =
        Assignment.loads(other.coefficient().term(nest.type())).stream()
            .map(nest::access)
            .map(View::entry);
    Stream<View> matrices =
        other.factors().stream()
            .filter(each -> !each.equals(written) && !each.transposed().equals(written))
            .map(MatrixFactor::view);
    return Stream.concat(scalars, matrices).anyMatch(written.view()::mayOverlap);
  }
}
