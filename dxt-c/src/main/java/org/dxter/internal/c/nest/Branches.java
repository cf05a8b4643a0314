package org.dxter.internal.c.nest;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Contents;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Prefix;
import org.dxter.internal.c.tree.Stmt;

/** The two kinds of branch on data that a nest may have. */
final class Branches {
  private Branches() {}

  /**
   * A branch that only saves the work of adding multiples of zero.
   *
   * @param arm what runs unless the value is zero
   */
  record Skip(CExpr value, Stmt arm) {
    /** Whether the arm's statements would change nothing for a zero, on finite operands. */
    boolean isIdle(List<Assignment> statements, Stmt nest) {
      Set<CExpr> zeros = new HashSet<>(Set.of(value));
      for (Assignment each : statements) {
        CExpr target = each.target();
        Predicate<CExpr> isZero =
            term -> !Collections.disjoint(Product.of(term, target).above(), zeros);
        if (addend(target, each.value()).filter(isZero).isEmpty()) {
          if (!isZero.test(each.value()) || !isLocal(target, nest)) {
            return false;
          }
          zeros.add(target);
        }
      }
      return true;
    }

    private boolean isLocal(CExpr scalar, Stmt nest) {
      return scalar instanceof CExpr.Use use
          && Contents.of(arm).uses().count(use.variable())
              == Contents.of(nest).uses().count(use.variable());
    }
  }

  /** What a value adds to a target, or subtracts from it. */
  private static Optional<CExpr> addend(CExpr target, CExpr value) {
    if (!(value instanceof CExpr.Binary sum && sum.isAdditive())) {
      return Optional.empty();
    }
    return sum.left().equals(target)
        ? Optional.of(sum.right())
        : Optional.of(sum.left())
            .filter(each -> sum.operator() == Operator.ADD && sum.right().equals(target));
  }

  /**
   * A branch as a skip, given the value of its test, if it adds to something unless that is zero.
   */
  static Optional<Skip> skip(Stmt.If branch, CExpr test) {
    boolean negated = test instanceof CExpr.Unary not && not.operator() == Prefix.NOT;
    CExpr.Binary comparison = Indices.comparison(negated ? test.children().get(0) : test);
    boolean skips = negated != (comparison.operator() == Operator.EQUAL);
    Stmt arm = skips ? branch.otherwise() : branch.then();
    boolean adds =
        arm.allExpressions()
            .anyMatch(
                each ->
                    each instanceof CExpr.Assign e && addend(e.target(), e.value()).isPresent());
    return Optional.of(new Skip(comparison.left(), arm))
        .filter(each -> adds && !comparison.operator().isOrdering() && comparison.right().is(0))
        .filter(each -> statements(skips ? branch.then() : branch.otherwise()).isEmpty());
  }

  /** A branch as one assignment of a choice, if each of its arms does at most one, to one place. */
  static Optional<CExpr.Assign> merged(Stmt.If branch) {
    return branch
        .allExpressions()
        .flatMap(each -> each instanceof CExpr.Assign e ? Stream.of(e.target()) : Stream.empty())
        .findFirst()
        .flatMap(
            target -> value(branch, target).map(value -> new CExpr.Assign(target, value, false)));
  }

  private static Optional<CExpr> value(Stmt statement, CExpr target) {
    List<Stmt> all = statements(statement);
    if (all.size() != 1) {
      return Optional.of(target).filter(each -> all.isEmpty());
    } else if (all.get(0) instanceof Stmt.If branch) {
      return value(branch.then(), target)
          .flatMap(
              then ->
                  value(branch.otherwise(), target)
                      .map(otherwise -> new CExpr.Choice(branch.test(), then, otherwise)));
    } else if (all.get(0) instanceof Stmt.Evaluate e
        && e.expr() instanceof CExpr.Assign assign
        && assign.target().equals(target)) {
      CExpr value = assign.value();
      boolean plain = value.type().equals(target.type()) || target.type().isIndexable();
      return Optional.of(plain ? value : new CExpr.Cast(target.type(), value));
    }
    return Optional.empty();
  }

  /** Without any braces. */
  private static List<Stmt> statements(Stmt statement) {
    return statement instanceof Stmt.Block
        ? statement.children().stream().flatMap(each -> statements(each).stream()).toList()
        : List.of(statement);
  }
}
