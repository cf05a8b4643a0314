package org.dxter.internal.dla.seed;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Finds the interfaces that compute a chain of products in the fewest flops. A part that has been
 * computed costs nothing, and neither does its adjoint.
 */
final class Chains {
  /**
   * A call of an interface, with all that makes its operands.
   *
   * @param result its target, or a variable without a name that is like the one it would get
   */
  record Use(Form form, Form.Match match, Stored result, double cost) {}

  /**
   * How a chain gets its value: by no call if that is there.
   *
   * @param turned whether the call computes its adjoint
   */
  record Plan(double cost, Stored result, Optional<Use> use, boolean turned) {}

  /**
   * All that a choice depends on: also what is known of the terms, and how often factors change.
   */
  private record Task(
      List<Product> terms,
      Optional<Stored> target,
      Map<List<Stored>, Stored> known,
      List<Double> weights) {}

  /** What all the trials of one seed share. */
  static final class Memo {
    private final Map<Task, Optional<Use>> uses = new HashMap<>();
    private long effort;

    /** How many calls they have priced. */
    long effort() {
      return effort;
    }
  }

  private final Mapper mapper;
  private final Steps steps;
  private final Map<List<Stored>, Plan> plans = new HashMap<>();

  Chains(Mapper mapper) {
    this.mapper = mapper;
    this.steps = mapper.steps();
  }

  Plan plan(List<Stored> chain) {
    Plan plan = plans.get(chain);
    if (plan == null) {
      plan =
          mapper
              .known()
              .value(chain)
              .map(value -> new Plan(0, value, Optional.empty(), false))
              .orElseGet(() -> cheapest(chain));
      plans.put(chain, plan);
    }
    return plan;
  }

  private Plan cheapest(List<Stored> chain) {
    Plan straight =
        use(chain)
            .map(use -> new Plan(use.cost(), use.result(), Optional.of(use), false))
            .orElse(new Plan(Double.POSITIVE_INFINITY, chain.get(0), Optional.empty(), false));
    // An adjoint is read against the grain, so it loses a tie.
    return use(Stored.adjoint(chain))
        .map(
            use ->
                new Plan(
                    use.cost() + steps.weight(chain) * steps.entries(use.result()) / 2,
                    use.result().flipped(Transposition.ADJOINT),
                    Optional.of(use),
                    true))
        .filter(turned -> turned.cost() < straight.cost())
        .orElse(straight);
  }

  private Optional<Use> use(List<Stored> chain) {
    return use(List.of(new Product(Coefficients.ONE, chain)), Optional.empty());
  }

  /**
   * The cheapest call that adds some terms to a target, or that gives their sum if there is none.
   */
  Optional<Use> use(List<Product> terms, Optional<Stored> target) {
    List<Double> weights = new ArrayList<>();
    if (steps.isInLoop()) {
      weights.add(steps.weight());
      terms.forEach(term -> term.chain().forEach(each -> weights.add(steps.weight(List.of(each)))));
    }
    Task task = new Task(List.copyOf(terms), target, mapper.known().within(terms), weights);
    Optional<Use> use = mapper.memo().uses.get(task);
    if (use == null) {
      use = choose(terms, target);
      mapper.memo().uses.put(task, use);
    }
    return use;
  }

  private Optional<Use> choose(List<Product> terms, Optional<Stored> target) {
    List<Stored> first = terms.get(0).chain();
    boolean triangle =
        target.isPresent()
            ? target.get().isSelfImage()
            : terms.size() == 1
                ? !first.get(0).rows().isOne()
                    && Coefficients.sign(terms.get(0).coefficient()) != Sign.NONE
                    && first.equals(Stored.adjoint(first))
                : new MatrixSum(Lists.transform(terms, Product::term)).isHermitian();
    double weight = target.isPresent() || terms.size() > 1 ? steps.weight() : steps.weight(first);
    List<Use> best = new ArrayList<>();
    for (Form form : mapper.algebra().forms()) {
      if (form.summands().size() == terms.size()
          && (target.isEmpty() || form.kept().isPresent())
          && (triangle || form.inverts() || targetOf(form).type().kind().equals("matrix"))) {
        for (List<Product> order :
            terms.size() == 1 ? List.of(terms) : Collections2.permutations(terms)) {
          form.match(
              order,
              match ->
                  priced(form, match, target, terms.get(0).sizes(), weight)
                      .filter(
                          use -> best.isEmpty() || use.cost() < best.get(0).cost() * (1 - 1e-12))
                      .ifPresent(use -> best.add(0, use)));
        }
      }
    }
    return best.stream().findFirst();
  }

  private static Operand targetOf(Form form) {
    return form.operation().operands().get(form.operation().position(form.target()));
  }

  private Optional<Use> priced(
      Form form, Form.Match match, Optional<Stored> target, List<Size> sizes, double weight) {
    mapper.memo().effort++;
    List<Type> types = new ArrayList<>();
    List<List<Stored>> paid = new ArrayList<>();
    Stored result = target.orElseGet(() -> storage(targetOf(form), sizes));
    double cost = 0;
    for (Operand operand : form.operation().operands()) {
      List<Stored> part = match.parts().get(operand.name());
      boolean written = operand.name().equals(form.target());
      if (part == null) {
        types.add(written ? result.stored() : Type.SCALAR);
        continue;
      }
      Plan plan =
          operand.type().kind().equals("pivots")
              ? new Plan(0, part.get(0), Optional.empty(), false)
              : plan(part);
      if (Double.isInfinite(plan.cost())) {
        return Optional.empty();
      }
      if (plan.cost() > 0 && !Iterables.any(paid, other -> makes(other, part))) {
        paid.removeIf(other -> makes(part, other));
        paid.add(part);
      }
      Stored value = plan.result();
      Optional<Stored> holder = holder(form, operand, value);
      if (holder.isPresent()) {
        // A value that is only made to be overwritten is made where it is going.
        boolean inPlace =
            plan.use().isPresent()
                && value.order() == Transposition.PLAIN
                && value.stored().equals(holder.get().stored());
        cost +=
            inPlace
                ? 0
                : weight * steps.entries(value) * (value.order() == Transposition.PLAIN ? 2 : 3);
        result = written ? result(form, holder.get(), value) : result;
      }
      types.add(holder.orElse(value).type());
    }
    double own = steps.price(form.operation(), types);
    return Double.isInfinite(own)
        ? Optional.empty()
        : Optional.of(
            new Use(
                form,
                new Form.Match(Map.copyOf(match.parts()), match.scalars()),
                result,
                cost + paid.stream().mapToDouble(part -> plan(part).cost()).sum() + weight * own));
  }

  /** Whether the plan of a chain computes another, or its adjoint, on the way. */
  private boolean makes(List<Stored> chain, List<Stored> part) {
    if (chain.size() <= part.size()) {
      return chain.size() == part.size()
          && (chain.equals(part) || chain.equals(Stored.adjoint(part)));
    }
    return plan(chain).use().stream()
        .flatMap(use -> use.match().parts().values().stream())
        .anyMatch(inner -> inner.size() < chain.size() && makes(inner, part));
  }

  /** A variable without a name for an operand that is written. */
  private Stored storage(Operand operand, List<Size> sizes) {
    boolean upper = operand.type().traits().contains(new Expr.Name("upper"));
    return steps.like(
        operand.type().kind().equals("matrix") ? "matrix" : "hermitian", sizes, upper);
  }

  /** What a value must first be copied to, unless an operand can be that value as it lies. */
  Optional<Stored> holder(Form form, Operand operand, Stored value) {
    List<Size> sizes = List.of(value.rows(), value.columns());
    boolean plain = value.order() == Transposition.PLAIN;
    if (operand.name().equals(form.target())) {
      if (!form.cutsTarget()) {
        // A general matrix stays one, so that the signature refuses it as a Hermitian target.
        return Optional.of(
            value.is("hermitian") ? storage(operand, sizes) : steps.like("matrix", sizes, false));
      }
      // Only the factor of a Hermitian matrix is known to have a real diagonal.
      boolean real = plain && value.stored().is("hermitian") && !value.hasUnitDiagonal();
      return Optional.of(steps.like(real ? "hermitian" : "triangular", sizes, !value.isLower()));
    }
    // The libraries' Hermitian products take no transposed operand.
    boolean turns =
        !plain && (form.fillsIn() || operand.type().traits().contains(new Expr.Name("plain")));
    if (!operand.type().kind().equals("matrix")) {
      return Optional.of(value).filter(any -> turns).map(any -> steps.like("matrix", sizes, false));
    }
    boolean general = value.is("matrix") || (value.isSpread() && form.spreads(operand));
    return general && !turns ? Optional.empty() : Optional.of(steps.like("matrix", sizes, false));
  }

  /** What a call leaves in the copy of a value. */
  static Stored result(Form form, Stored storage, Stored value) {
    return form.inverts() ? storage.cut(value.isLower() ? "tril" : "triu") : storage;
  }
}
