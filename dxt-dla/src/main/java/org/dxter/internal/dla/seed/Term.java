package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Sum;

/** A scalar times a chain of matrices, which may be empty. */
record Term(Expr coefficient, List<Factor> chain) {
  static final Expr ZERO = new Expr.Num(0);
  static final Expr ONE = new Expr.Num(1);

  Term(Factor factor) {
    this(ONE, List.of(factor));
  }

  static Expr product(Expr a, Expr b) {
    return Sum.of(new Expr.Apply("*", a, b), Sum::isScalarName).terms().get(0).coefficient();
  }

  Term times(Term other) {
    if (!chain.isEmpty() && !other.chain.isEmpty()) {
      Factor left = Lists.reverse(chain).get(0);
      Factor right = other.chain.get(0);
      if (!left.columns().equals(right.rows())) {
        throw new Diagnostic(
            "shapes do not conform: a factor with %s columns meets one with %s rows"
                .formatted(left.columns(), right.rows()));
      }
    }
    return new Term(
        product(coefficient, other.coefficient),
        ImmutableList.copyOf(Iterables.concat(chain, other.chain)));
  }

  /** The rows and columns, or nothing for a scalar. */
  List<Size> sizes() {
    return chain.isEmpty()
        ? List.of()
        : List.of(chain.get(0).rows(), Lists.reverse(chain).get(0).columns());
  }

  /** The one factor that this is, if it is no more. */
  Optional<Factor> factor() {
    return coefficient.equals(ONE) && chain.size() == 1
        ? Optional.of(chain.get(0))
        : Optional.empty();
  }
}
