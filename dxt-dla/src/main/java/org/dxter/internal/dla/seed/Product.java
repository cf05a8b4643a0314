package org.dxter.internal.dla.seed;

import java.util.List;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Expr;

/** A term whose brackets have been added up, and whose inverses factored. */
record Product(Expr coefficient, List<Stored> chain) {
  List<Size> sizes() {
    return List.of(chain.get(0).rows(), chain.get(chain.size() - 1).columns());
  }

  Term term() {
    return new Term(coefficient, List.copyOf(chain));
  }
}
