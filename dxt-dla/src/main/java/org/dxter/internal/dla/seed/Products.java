package org.dxter.internal.dla.seed;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Transposition;

/** Computes sums of products by interfaces, and remembers the parts that it has computed. */
final class Products {
  /** The last operation of a term, whose operands are ready. Without one, it is a mere sum. */
  private record Update(Expr alpha, Optional<String> function, List<Factor> operands) {}

  private final Steps steps;
  private final Supplier<Chains> chains;
  private final Map<List<Factor>, Factor> values = new HashMap<>();
  private final Map<Factor, Factor> factorizations = new HashMap<>();

  Products(Steps steps, Typing typing, Map<String, Long> sizes) {
    this.steps = steps;
    this.chains = () -> new Chains(typing, sizes, this::known);
  }

  /** Drops what was computed from a variable that has been written. */
  void forget(String variable) {
    values
        .keySet()
        .removeIf(chain -> chain.stream().anyMatch(each -> each.variable().equals(variable)));
    factorizations.keySet().removeIf(each -> each.variable().equals(variable));
  }

  private Optional<Factor> known(List<Factor> chain) {
    return Optional.ofNullable(values.get(chain))
        .or(
            () ->
                Optional.ofNullable(values.get(Factor.flipped(chain, Transposition.ADJOINT)))
                    .map(value -> value.flipped(Transposition.ADJOINT)));
  }

  /** The Cholesky factor of a Hermitian matrix, in its stored triangle. */
  Factor cholesky(Factor hermitian) {
    return factorizations.computeIfAbsent(
        hermitian,
        key -> {
          Factor factor = steps.copy(key, steps.freshLike("hermitian", key));
          steps.call("chol", factor, List.of());
          return factor.cut(factor.is("lower") ? "tril" : "triu");
        });
  }

  /** The value of a chain, in a variable that nothing will overwrite unless it is an operand. */
  Factor value(List<Factor> chain) {
    if (chain.size() == 1 && !chain.get(0).inverse()) {
      return chain.get(0);
    }
    Factor value =
        known(chain)
            .orElseGet(() -> chain.size() == 1 ? inverse(chain.get(0).inverted()) : compute(chain));
    values.put(chain, value);
    return value;
  }

  private Factor inverse(Factor triangle) {
    Factor whole = new Factor(triangle.variable(), triangle.stored());
    // A Cholesky factor stays in Hermitian storage, where the inverse's later steps need it.
    boolean isFactor = whole.is("hermitian") && !triangle.hasUnitDiagonal();
    Factor copy =
        isFactor
            ? steps.copy(whole, steps.freshLike("hermitian", whole))
            : steps.copy(triangle, steps.freshLike("triangular", triangle));
    steps.call("triinv", copy, List.of());
    return isFactor ? copy.cut(triangle.triangle()).flipped(triangle.order()) : copy;
  }

  private Factor compute(List<Factor> chain) {
    Chains.Plan plan = chains.get().plan(chain, Factor.isHermitian(chain));
    if (plan.function().startsWith("gem")) {
      Factor result =
          steps.fresh(
              plan.isTriangle() ? "hermitian" : "matrix", new Term(Term.ONE, chain).sizes());
      apply(update(Term.ONE, plan), Term.ZERO, result);
      return result;
    }
    return inPlace(plan);
  }

  private Factor inPlace(Chains.Plan plan) {
    String function = plan.function();
    if (function.equals("trtrmm")) {
      Factor triangle = value(plan.parts().get(0));
      Factor whole = new Factor(triangle.variable(), triangle.stored());
      Factor result = steps.copy(whole, steps.freshLike("hermitian", whole));
      steps.call(function, result, List.of());
      return result;
    }
    int side = function.endsWith("right") ? 1 : 0;
    Factor factor = plan.parts().get(side).get(0);
    Factor rest = value(plan.parts().get(1 - side));
    Factor result =
        plan.isTriangle()
            ? steps.copy(rest, steps.freshLike("hermitian", factor))
            : steps.copy(rest);
    steps.call(
        function,
        result,
        function.startsWith("tr")
            ? List.of(Term.ONE, factor.operand())
            : List.of(factor.operand()));
    return result;
  }

  /** Readies the operands of a plan that adds to its result. */
  private Update update(Expr alpha, Chains.Plan plan) {
    // The cheaper part goes first, since the other may be its adjoint.
    Chains costs = chains.get();
    plan.parts().stream().sorted(Comparator.comparing(costs::flops)).toList().forEach(this::value);
    List<Factor> operands = new ArrayList<>(Lists.transform(plan.parts(), this::value));
    int last = operands.size() - 1;
    for (int side : plan.function().equals("gemm") ? List.of(0, last) : List.<Integer>of()) {
      Factor other = operands.get(last - side);
      if (operands.get(side).isSelfImage() && operands.get(side).isBare()) {
        Factor plain = other.isBare() ? steps.general(other) : steps.copy(other);
        return new Update(
            alpha,
            Optional.of(side == 0 ? "symm_left" : "symm_right"),
            List.of(operands.get(side), plain));
      }
    }
    for (int side : List.of(0, last)) {
      operands.set(side, steps.general(operands.get(side)));
    }
    return new Update(alpha, Optional.of(plan.function()), operands);
  }

  private Update update(Term term, Factor target) {
    List<Factor> chain = term.chain();
    if (chain.size() > 1 && known(chain).isEmpty() && !target.is("triangular")) {
      Chains costs = chains.get();
      Chains.Plan plan = costs.plan(chain, target.isSelfImage());
      if (plan.function().startsWith("gem")) {
        return update(term.coefficient(), plan);
      }
    }
    return new Update(term.coefficient(), Optional.empty(), List.of(value(chain)));
  }

  private void apply(Update update, Expr beta, Factor target) {
    if (update.function().isEmpty()) {
      steps.update(update.alpha(), update.operands().get(0), beta, target);
      return;
    }
    List<Expr> operands = new ArrayList<>(List.of(update.alpha()));
    update.operands().forEach(each -> operands.add(each.operand()));
    operands.add(beta);
    steps.call(update.function().get(), target, operands);
  }

  /** Leaves a sum in a variable, which its terms may read. */
  void assign(Factor target, List<Term> sum) {
    List<Term> terms = new ArrayList<>(sum);
    Optional<Term> own =
        terms.stream().filter(term -> term.chain().equals(List.of(target))).findFirst();
    own.ifPresent(terms::remove);
    List<Update> updates = terms.stream().map(term -> update(term, target)).toList();
    boolean readsTarget =
        updates.stream()
            .flatMap(each -> each.operands().stream())
            .anyMatch(each -> each.variable().equals(target.variable()));
    Expr beta = own.map(Term::coefficient).orElse(Term.ZERO);
    Factor total = readsTarget ? steps.freshLike(target.stored().kind(), target) : target;
    if (updates.isEmpty()) {
      steps.scale(beta, target);
    }
    for (int i = 0; i < updates.size(); i++) {
      apply(updates.get(i), i > 0 ? Term.ONE : readsTarget ? Term.ZERO : beta, total);
    }
    if (readsTarget) {
      steps.update(Term.ONE, total, beta, target);
    }
    forget(target.variable());
  }
}
