package org.dxter.internal.dla.seed;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;

/** Computes sums of products, in the order in which they are written. */
record Sums(Mapper mapper) {
  /**
   * One term or several, whose operands are ready.
   *
   * @param add scales a target by a number, and adds the terms
   */
  private record Update(int terms, Collection<Stored> operands, BiConsumer<Expr, Stored> add) {}

  /** A way to add some terms, which makes their operands when it is taken. */
  private record Way(double cost, Supplier<Update> update) {}

  /** A sum as one factor, with the structure that its form shows. */
  Stored value(MatrixSum sum) {
    return value(sum, sum.isHermitian());
  }

  /** The same for a sum whose rewriting may have hidden that it is Hermitian. */
  Stored value(MatrixSum sum, boolean hermitian) {
    if (sum.sizes().isEmpty()) {
      throw new Diagnostic("nothing here tells the size of " + mapper.steps().shown(sum.formula()));
    }
    return sum.stored()
        .filter(stored -> !stored.inverse())
        .or(
            () ->
                mapper
                    .onceUpToAdjoints("value", sum, () -> MatrixSum.of(compute(sum, hermitian)))
                    .stored())
        .orElseThrow();
  }

  private Stored compute(MatrixSum sum, boolean hermitian) {
    if (sum.terms().size() == 1) {
      Product product = mapper.products().resolve(sum.term());
      if (product.coefficient().equals(Coefficients.ONE)
          && (product.chain().size() == 1 || !sum.isDiagonal())
          && hermitian == sum.isHermitian()) {
        return mapper.products().value(product.chain());
      }
    }
    if (sum.isDiagonal() && mapper.algebra().hasEntries()) {
      return diagonal(sum).cut(Stored.SPREAD).signed(sum.sign());
    }
    Stored total = mapper.steps().fresh(hermitian ? "hermitian" : "matrix", sum.sizes());
    assign(total, sum);
    return total;
  }

  /** The entries of a diagonal sum, in a new vector. */
  Stored diagonal(MatrixSum sum) {
    Steps steps = mapper.steps();
    MatrixSum ones = MatrixSum.of(ones(sum.sizes().get(0)));
    Stored entries = steps.fresh("matrix", ones.sizes());
    assign(
        entries, new MatrixSum(sum.terms().stream().map(term -> term.times(ones.term())).toList()));
    return entries;
  }

  Stored ones(Size length) {
    Steps steps = mapper.steps();
    Supplier<MatrixSum> fill =
        () -> {
          Stored ones = steps.fresh("matrix", List.of(length, Size.Symbol.ONE));
          steps.call("fill_entries", steps.scalar(Coefficients.ONE), Steps.Argument.of(ones));
          return MatrixSum.of(ones);
        };
    return mapper.once("ones " + length, List.of(), fill).stored().orElseThrow();
  }

  /** A copy with every entry spelled out, which nothing may overwrite. */
  Stored general(Stored value) {
    Supplier<MatrixSum> copy = () -> MatrixSum.of(mapper.steps().copy(value));
    return mapper.once("copy", List.of(MatrixSum.of(value)), copy).stored().orElseThrow();
  }

  /** Leaves a sum in a variable, which its terms may read. */
  void assign(Stored target, MatrixSum sum) {
    Steps steps = mapper.steps();
    List<Product> terms = sum.terms().stream().map(mapper.products()::resolve).toList();
    int own = ownTerm(sum, target);
    List<Update> updates = new ArrayList<>();
    Optional<Update> kept = Optional.empty();
    int at = 0;
    while (at < terms.size()) {
      int end = at < own ? own : at == own ? own + 1 : terms.size();
      Update update = update(terms.subList(at, end), terms.subList(at + 1, terms.size()), target);
      updates.add(update);
      kept = at == own ? Optional.of(update) : kept;
      at += update.terms();
    }
    List<Update> others = new ArrayList<>(updates);
    kept.ifPresent(others::remove);
    boolean readsTarget =
        others.stream()
            .flatMap(each -> each.operands().stream())
            .anyMatch(each -> each.variable().equals(target.variable()));
    Expr beta = own < 0 ? Coefficients.ZERO : terms.get(own).coefficient();
    if (!readsTarget) {
      add(others, beta, target);
    } else if (sum.terms().stream().filter(Term::isExact).count() > 1) {
      steps.update(
          Coefficients.ONE,
          add(updates, Coefficients.ZERO, steps.fresh(target)),
          Coefficients.ZERO,
          target);
    } else {
      steps.update(
          Coefficients.ONE, add(others, Coefficients.ZERO, steps.fresh(target)), beta, target);
    }
    mapper.forget(target.variable());
  }

  /** The position of the target's old value, if the sum may start with it, or -1. */
  private static int ownTerm(MatrixSum sum, Stored target) {
    List<Term> terms = sum.terms();
    int own =
        Iterables.indexOf(
            terms,
            term ->
                term.chain().size() == 1
                    && term.chain().get(0) instanceof Stored stored
                    && stored.signed(Sign.NONE).equals(target.bare()));
    return own >= 2 && terms.get(0).isExact() && terms.get(1).isExact() ? -1 : own;
  }

  private Stored add(List<Update> updates, Expr beta, Stored total) {
    if (updates.isEmpty()) {
      mapper.steps().scale(beta, total);
    }
    for (int at = 0; at < updates.size(); at++) {
      updates.get(at).add().accept(at == 0 ? beta : Coefficients.ONE, total);
    }
    return total;
  }

  /** Takes the first of some terms, or several if one interface does those for less. */
  private Update update(List<Product> terms, List<Product> later, Stored target) {
    Product first = terms.get(0);
    if (first.chain().isEmpty()) {
      return new Update(1, List.of(), (beta, total) -> shift(first.coefficient(), beta, total));
    } else if (isNeededAgain(first.chain(), later, target)) {
      mapper.products().value(first.chain());
    }
    Chains chains = new Chains(mapper);
    Way best = single(first, target, chains);
    double apart = best.cost();
    double gain = 0;
    for (int count = 2; count <= Math.min(terms.size(), mapper.algebra().mostSummands()); count++) {
      Product next = terms.get(count - 1);
      if (next.chain().isEmpty()) {
        break;
      }
      apart += single(next, target, chains).cost();
      for (Way way : ways(terms.subList(0, count), target, chains)) {
        if (apart - way.cost() > gain) {
          gain = apart - way.cost();
          best = way;
        }
      }
    }
    return best.update().get();
  }

  /** In one triangle, a product and its adjoint cost no more than the whole product does. */
  private static boolean isNeededAgain(List<Stored> chain, List<Product> later, Stored target) {
    List<Stored> adjoint = Stored.adjoint(chain);
    return later.stream()
        .map(Product::chain)
        .filter(
            other -> !target.isSelfImage() || other.size() > chain.size() || other.equals(chain))
        .anyMatch(
            other ->
                Collections.indexOfSubList(other, chain) >= 0
                    || Collections.indexOfSubList(other, adjoint) >= 0);
  }

  private void shift(Expr alpha, Expr beta, Stored target) {
    Steps steps = mapper.steps();
    steps.scale(beta, target);
    if (!alpha.equals(Coefficients.ZERO)) {
      steps.call("shift_diagonal", steps.scalar(alpha), Steps.Argument.of(target));
    }
  }

  private Way single(Product term, Stored target, Chains chains) {
    Way added =
        new Way(
            chains.plan(term.chain()).cost() + passes(target),
            () -> addition(1, term.coefficient(), mapper.products().value(term.chain())));
    return Stream.concat(ways(List.of(term), target, chains).stream(), Stream.of(added))
        .min(Comparator.comparing(Way::cost))
        .orElseThrow();
  }

  /** Those that take one call for all the terms: onto the target, or into new storage. */
  private List<Way> ways(List<Product> terms, Stored target, Chains chains) {
    Products products = mapper.products();
    List<Way> ways = new ArrayList<>();
    chains
        .use(terms, Optional.of(target.bare()))
        .ifPresent(
            use -> ways.add(new Way(use.cost(), () -> onto(terms.size(), products.prepare(use)))));
    if (terms.size() > 1) {
      chains
          .use(terms, Optional.empty())
          .ifPresent(
              use ->
                  ways.add(
                      new Way(
                          use.cost() + passes(target),
                          () -> addition(terms.size(), Coefficients.ONE, products.compute(use)))));
    }
    return ways;
  }

  private double passes(Stored target) {
    return 2 * mapper.steps().weight() * mapper.steps().entries(target);
  }

  private Update onto(int terms, Products.Ready ready) {
    return new Update(
        terms,
        ready.matrices().values(),
        (beta, total) -> mapper.products().call(ready, beta, total));
  }

  private Update addition(int terms, Expr alpha, Stored value) {
    return new Update(
        terms, List.of(value), (beta, total) -> mapper.steps().update(alpha, value, beta, total));
  }
}
