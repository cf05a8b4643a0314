package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.matrix.Transposition;

/** Computes products by the interfaces that {@link Chains} chooses. */
record Products(Mapper mapper) {
  /** A call whose operands are ready, but for a target that it adds to. */
  record Ready(Form form, Map<String, Stored> matrices, Map<String, Expr> scalars) {}

  /** Adds up a term's brackets, and factors what it inverts. */
  Product resolve(Term term) {
    Expr coefficient = term.coefficient();
    List<Stored> chain = new ArrayList<>();
    for (Factor factor : term.chain()) {
      Term plain = resolve(factor).term();
      coefficient = Coefficients.times(coefficient, plain.coefficient());
      plain.chain().forEach(each -> chain.add((Stored) each));
    }
    return new Product(coefficient, chain);
  }

  private MatrixSum resolve(Factor factor) {
    if (factor instanceof Factor.Bracket bracket) {
      return MatrixSum.of(mapper.sums().value(bracket.sum()));
    } else if (factor instanceof Factor.Inverse inverse) {
      return mapper.keepsInverses()
          ? MatrixSum.of(mapper.sums().value(inverse.sum()).inverted())
          : mapper.factorizations().inverse(inverse.sum());
    }
    return MatrixSum.of(factor);
  }

  /** The value of a chain, in a variable that nothing overwrites unless it is the seed's. */
  Stored value(List<Stored> chain) {
    return mapper.known().value(chain).orElseGet(() -> compute(chain));
  }

  private Stored compute(List<Stored> chain) {
    Chains.Plan plan = new Chains(mapper).plan(chain);
    Chains.Use use =
        plan.use()
            .orElseThrow(
                () ->
                    new Diagnostic(
                        "this target has no operations that compute "
                            + mapper
                                .steps()
                                .shown(new Product(Coefficients.ONE, chain).term().formula())));
    Stored made = mapper.steps().hoisted(chain.stream().map(Stored::variable), () -> compute(use));
    Stored value = plan.turned() ? made.flipped(Transposition.ADJOINT) : made;
    mapper.known().remember(chain, value);
    return value;
  }

  /** Makes a call on storage of its own. */
  Stored compute(Chains.Use use) {
    Form form = use.form();
    Ready ready = prepare(use);
    Stored entered = ready.matrices().get(form.target());
    Stored target = entered == null ? mapper.steps().fresh(use.result()) : entered.bare();
    call(ready, Coefficients.ZERO, target);
    if (form.inverts()) {
      Expr triangle = requireNonNull(use.match().parts().get(form.target())).get(0).formula();
      mapper.steps().mayFail(target, "the inversion of %s", triangle);
    }
    return entered == null ? target : entered;
  }

  /** Computes the operands of a call. */
  Ready prepare(Chains.Use use) {
    Form form = use.form();
    Steps steps = mapper.steps();
    Chains chains = new Chains(mapper);
    Map<String, Stored> matrices = new HashMap<>();
    for (Operand operand : form.operation().operands()) {
      List<Stored> part = use.match().parts().get(operand.name());
      if (part != null) {
        Stored value = part.get(0).is("pivots") && part.size() == 1 ? part.get(0) : value(part);
        Optional<Stored> holder = chains.holder(form, operand, value);
        boolean written = operand.name().equals(form.target());
        if (holder.isPresent() && written) {
          boolean whole = holder.get().is("hermitian") && value.is("triangular");
          Stored copy = steps.copy(whole ? value.bare() : value, holder.get());
          matrices.put(operand.name(), Chains.result(form, copy, value));
        } else {
          matrices.put(operand.name(), holder.isPresent() ? mapper.sums().general(value) : value);
        }
      }
    }
    return new Ready(form, matrices, use.match().scalars());
  }

  /** Makes a call. One that adds to its target first scales that. */
  void call(Ready ready, Expr beta, Stored target) {
    Form form = ready.form();
    Steps steps = mapper.steps();
    Map<String, Expr> scalars = new HashMap<>(ready.scalars());
    if (form.kept().orElse(Coefficients.ONE) instanceof Expr.Name name) {
      scalars.put(name.text(), beta);
    } else if (form.kept().isPresent()) {
      steps.scale(beta, target);
    }
    List<Steps.Argument> arguments = new ArrayList<>();
    for (Operand operand : form.operation().operands()) {
      Expr scalar = scalars.get(operand.name());
      Stored matrix =
          operand.name().equals(form.target()) ? target : ready.matrices().get(operand.name());
      arguments.add(
          scalar != null ? steps.scalar(scalar) : Steps.Argument.of(requireNonNull(matrix)));
    }
    steps.call(form.operation(), arguments);
  }
}
