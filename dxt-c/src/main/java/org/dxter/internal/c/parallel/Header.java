package org.dxter.internal.c.parallel;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;

/** Tells whether the header of a loop is one that OpenMP takes as it is. */
final class Header {
  private Header() {}

  /** The {@code i} of {@code for (i = a; i < b; i += c)} and its like. */
  static Optional<Variable> index(Stmt.Loop loop) {
    List<Term> start = loop.start().parts().flatMap(each -> each.terms().stream()).toList();
    if (start.size() == 1
        && loop.start().declared().size() <= 1
        && start.get(0) instanceof Term.Assign first
        && first.target() instanceof Term.Use index
        && index.type() instanceof CType.Integral type
        && type.bytes() >= 4
        && isFree(first.value(), index)
        && loop.test() instanceof Term.Binary test
        && test.operator().matches("[<>]=?")
        && pairs(test, index, true)
        && loop.step().orElse(index) instanceof Term.Assign step
        && step.target().equals(index)
        && step.value() instanceof Term.Binary sum
        && sum.isAdditive()
        && pairs(sum, index, sum.operator().equals("+"))) {
      return Optional.of(index.variable());
    }
    return Optional.empty();
  }

  private static boolean pairs(Term.Binary operation, Term index, boolean eitherWay) {
    return (operation.left().equals(index) && isFree(operation.right(), index))
        || (eitherWay && operation.right().equals(index) && isFree(operation.left(), index));
  }

  private static boolean isFree(Term term, Term index) {
    return term.type() instanceof CType.Integral && term.isPure() && !term.contains(index);
  }
}
