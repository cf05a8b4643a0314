package org.dxter.internal.c.nest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;

/**
 * Splits a statement into steps that each do one thing to its target: scale it, add one product to
 * it, or apply a function to it. Fission can then give each a nest of its own.
 */
record Stages(Dependences dependences) {
  /** A sum over more loops than its statement has, which a scalar once held. */
  record Sum(Domain domain, Term summand) {}

  private record Step(Domain domain, Product product) {}

  /** With a name in place of each sum. Empty if the statement cannot be split. */
  Optional<List<Assignment>> split(Assignment written, Map<Term, Sum> sums) {
    Assignment statement = written.with(unified(written.value(), written.target()));
    if (sums.isEmpty()) {
      return steps(statement, statement.value(), sums)
          .flatMap(steps -> linear(statement, steps, true));
    } else if (statement.value().parts().anyMatch(Term.Choice.class::isInstance)) {
      return Optional.empty();
    }
    Term hole =
        new Term.Use(Variable.made("dxt_value", statement.target().type(), Variable.Kind.SCRATCH));
    for (Term inner : statement.value().parts().toList()) {
      Term outer = statement.value().replace(inner, hole);
      Optional<List<Step>> steps = steps(statement, inner, sums);
      if (steps.isPresent() && sums.keySet().stream().noneMatch(outer::contains)) {
        Assignment last = statement.with(outer.replace(hole, statement.target()));
        boolean sound =
            !readsTarget(statement, statement.domain(), outer.replace(hole, Term.Constant.ZERO));
        return linear(statement, steps.get(), false)
            .filter(first -> sound)
            .map(
                first ->
                    outer.equals(hole)
                        ? first
                        : ImmutableList.<Assignment>builder().addAll(first).add(last).build());
      }
    }
    return Optional.empty();
  }

  /** With the target spelled in one way only. */
  private Term unified(Term term, Term target) {
    boolean isLoad = term.isPlace() && term.type() instanceof CType.Real;
    if (isLoad && !(term instanceof Term.Use)) {
      Layouts layouts = dependences.layouts();
      return layouts.access(term).equals(layouts.access(target)) ? target : term;
    }
    return term.map(child -> unified(child, target));
  }

  /** The products that add up to a term, if each sum is a plain factor of one. */
  private Optional<List<Step>> steps(Assignment statement, Term term, Map<Term, Sum> sums) {
    List<Step> steps = new ArrayList<>();
    for (Product product : Product.sum(term, statement.target())) {
      Optional<Term> name = product.above().stream().filter(sums::containsKey).findFirst();
      Product rest = name.map(product::without).orElse(product);
      if (!product.varying().below().isEmpty()
          || sums.keySet().stream().anyMatch(rest.term(term.type())::contains)) {
        return Optional.empty();
      } else if (name.isEmpty()) {
        steps.add(new Step(statement.domain(), product));
      } else {
        for (Sum part : peeled(requireNonNull(sums.get(name.get())), statement)) {
          Product.sum(part.summand(), statement.target())
              .forEach(each -> steps.add(new Step(part.domain(), rest.times(each))));
        }
      }
    }
    return Optional.of(steps);
  }

  /** A sum in loops of its own, apart from any first or last term that reads the target. */
  private List<Sum> peeled(Sum sum, Assignment statement) {
    Domain outer = statement.domain();
    List<Axis> own = sum.domain().loops().subList(outer.depth(), sum.domain().depth());
    Domain whole =
        own.stream()
            .map(loop -> loop.over(loop.range()))
            .reduce(outer, Domain::inside, (a, b) -> b);
    if (own.size() == 1 && outer.conditions().containsAll(sum.domain().conditions())) {
      Range range = own.get(0).range();
      Map<Poly, Range> ends = new LinkedHashMap<>();
      ends.put(range.low(), new Range(range.low().plus(1), range.high()));
      ends.put(range.high(), new Range(range.low(), range.high().plus(-1)));
      for (Map.Entry<Poly, Range> end : ends.entrySet()) {
        Term single =
            unified(at(sum.summand(), own.get(0).counter(), end.getKey()), statement.target());
        if (single.contains(statement.target())
            && dependences.implies(outer.condition(), range.contains(end.getKey()))) {
          return List.of(
              new Sum(outer, single),
              new Sum(outer.inside(own.get(0).over(end.getValue())), sum.summand()));
        }
      }
    }
    return List.of(new Sum(whole.where(sum.domain().conditions()), sum.summand()));
  }

  private static Term at(Term term, Atom counter, Poly value) {
    if (term instanceof Term.Use use && use.variable().name().equals(counter.text())) {
      return new Term.Cast(use.type(), new Term.Affine(value));
    }
    return term instanceof Term.Affine affine
        ? new Term.Affine(affine.value().substitute(counter, value))
        : term.map(child -> at(child, counter, value));
  }

  /** Whether a term may read what the statement writes in the same iteration. */
  private boolean readsTarget(Assignment statement, Domain domain, Term term) {
    Condition together = Dependences.together(statement.domain().loops());
    return Assignment.loads(term).stream()
        .anyMatch(
            load ->
                dependences.mayMeet(
                    domain, load, statement.domain(), statement.target(), together));
  }

  /** The target's own share first, and then each addition. */
  private Optional<List<Assignment>> linear(
      Assignment statement, List<Step> steps, boolean onlyProducts) {
    Term target = statement.target();
    Term share = Term.Constant.ZERO;
    List<Assignment> stages = new ArrayList<>();
    for (Step step : steps) {
      boolean own =
          step.product().above().contains(target) && step.domain().equals(statement.domain());
      Product rest = own ? step.product().without(target) : step.product();
      Term value = step.product().term(target.type());
      if (readsTarget(statement, step.domain(), rest.term(target.type()))
          || (onlyProducts && !rest.varying().above().stream().allMatch(Term::isPlace))) {
        return Optional.empty();
      } else if (own) {
        share = share.is(0) ? value : new Term.Binary("+", share, value);
      } else {
        stages.add(statement.in(step.domain()).with(new Term.Binary("+", target, value)));
      }
    }
    if (!share.equals(target)) {
      stages.add(0, statement.with(share));
    }
    return Optional.of(stages);
  }
}
