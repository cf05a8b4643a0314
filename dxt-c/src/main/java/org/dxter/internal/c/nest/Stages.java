package org.dxter.internal.c.nest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.dependence.IterationOrder;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * Splits a statement into steps that each do one thing to its target: scale it, add one product to
 * it, or apply a function to it. Fission can then give each a nest of its own.
 */
record Stages(NestDependences dependences) {
  /** A sum over more loops than its statement has, which a scalar once held. */
  record Sum(IterationDomain domain, CExpr summand, boolean guarded) {
    Sum over(IterationDomain other, CExpr term) {
      return new Sum(other, term, guarded);
    }
  }

  /** One term, and where the sum that it came from stands among the statement's own terms. */
  private record Step(IterationDomain domain, CExpr term, int position, boolean guarded) {}

  /** With a name in place of each sum. Empty if the statement cannot be split. */
  Optional<List<Assignment>> split(Assignment written, Map<CExpr, Sum> sums) {
    Assignment statement = written.with(unified(written.value(), written.target()));
    if (sums.isEmpty()) {
      return steps(statement, statement.value(), sums)
          .flatMap(steps -> linear(statement, steps, true));
    }
    CExpr hole =
        new CExpr.Use(Variable.made("dxt_value", statement.target().type(), Variable.Kind.SCRATCH));
    for (CExpr inner : evaluated(statement.value()).toList()) {
      CExpr outer = statement.value().replace(inner, hole);
      Optional<List<Step>> steps = steps(statement, inner, sums);
      if (steps.isPresent() && sums.keySet().stream().noneMatch(outer::contains)) {
        Assignment last = statement.with(outer.replace(hole, statement.target()));
        boolean sound =
            !readsTarget(statement, statement.domain(), outer.replace(hole, CExpr.Constant.ZERO));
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

  /** The parts of a term that no test protects, outermost first. */
  private static Stream<CExpr> evaluated(CExpr term) {
    List<CExpr> sure =
        term.children().subList(0, term.children().size() - term.conditional().size());
    return Stream.concat(Stream.of(term), sure.stream().flatMap(Stages::evaluated));
  }

  /** With the target spelled in one way only. */
  private CExpr unified(CExpr term, CExpr target) {
    boolean isLoad = term.isPlace() && term.type() instanceof CType.Real;
    if (isLoad && !(term instanceof CExpr.Use)) {
      Accesses accesses = dependences.accesses();
      return accesses.access(term).equals(accesses.access(target)) ? target : term;
    }
    return term.map(child -> unified(child, target));
  }

  /** The products that add up to a term, if each sum is a plain factor of one. */
  private Optional<List<Step>> steps(Assignment statement, CExpr term, Map<CExpr, Sum> sums) {
    CExpr target = statement.target();
    Summands summands = new Summands(dependences.accesses(), target);
    boolean summing = dependences.isSum(statement);
    List<CExpr> terms = summing ? summands.summed(term) : summands.of(term);
    List<Step> steps = new ArrayList<>();
    for (int at = 0; at < terms.size(); at++) {
      CExpr summand = terms.get(at);
      Product product = Product.of(summand, target);
      Optional<CExpr> name = product.above().stream().filter(sums::containsKey).findFirst();
      Product rest = name.map(product::without).orElse(product);
      // A quotient stays one, but for a divisor that is the same in all the terms of a sum.
      boolean divides = !(summing && name.isEmpty() ? rest.varying() : rest).below().isEmpty();
      if (divides || sums.keySet().stream().anyMatch(rest.term(term.type())::contains)) {
        return Optional.empty();
      }
      List<Sum> parts =
          name.map(each -> peeled(requireNonNull(sums.get(each)), statement))
              .orElse(List.of(new Sum(statement.domain(), summand, false)));
      for (Sum part : parts) {
        List<CExpr> halves =
            summing || name.isPresent() ? summands.halves(part.summand()) : List.of(summand);
        boolean distributed = halves.size() > 1 || (name.isPresent() && !rest.isSign());
        if (distributed
            && part.domain().depth() > statement.domain().depth()
            && part.domain().isThin()) {
          return Optional.empty();
        }
        for (CExpr half : halves) {
          CExpr whole = name.map(each -> summand.replace(each, half)).orElse(half);
          steps.add(new Step(part.domain(), whole, at, distributed || part.guarded()));
        }
      }
    }
    return Optional.of(steps);
  }

  /** A sum in loops of its own, apart from any first or last term that reads the target. */
  private List<Sum> peeled(Sum sum, Assignment statement) {
    IterationDomain outer = statement.domain();
    List<Axis> own = sum.domain().loops().subList(outer.depth(), sum.domain().depth());
    IterationDomain whole =
        own.stream()
            .map(loop -> loop.over(loop.range()))
            .reduce(outer, IterationDomain::inside, (a, b) -> b);
    if (own.size() == 1 && outer.conditions().containsAll(sum.domain().conditions())) {
      Range range = own.get(0).range();
      Map<Poly, Range> ends = new LinkedHashMap<>();
      ends.put(range.low(), new Range(range.low().plus(1), range.high()));
      ends.put(range.high(), new Range(range.low(), range.high().plus(-1)));
      for (Map.Entry<Poly, Range> end : ends.entrySet()) {
        CExpr single =
            unified(
                Indices.substitute(sum.summand(), Map.of(own.get(0).counter(), end.getKey())),
                statement.target());
        if (single.contains(statement.target())
            && dependences.implies(outer.condition(), range.contains(end.getKey()))) {
          return List.of(
              sum.over(outer, single),
              sum.over(outer.inside(own.get(0).over(end.getValue())), sum.summand()));
        }
      }
    }
    return List.of(sum.over(whole.where(sum.domain().conditions()), sum.summand()));
  }

  /** Whether a term may read what the statement writes in the same iteration. */
  private boolean readsTarget(Assignment statement, IterationDomain domain, CExpr term) {
    IterationOrder together = statement.domain().sameIteration();
    return Assignment.loads(term).stream()
        .anyMatch(
            load ->
                dependences.mayDepend(
                    domain, load, statement.domain(), statement.target(), together));
  }

  /** The target's own share first, and then each addition. Only the first two terms commute. */
  private Optional<List<Assignment>> linear(
      Assignment statement, List<Step> steps, boolean onlyProducts) {
    CExpr target = statement.target();
    Assignment share = statement.with(CExpr.Constant.ZERO);
    List<Assignment> stages = new ArrayList<>();
    for (Step step : steps) {
      Product product = Product.of(step.term(), target);
      boolean own = product.above().contains(target) && step.domain().equals(statement.domain());
      Product rest = own ? product.without(target) : product;
      if (readsTarget(statement, step.domain(), rest.term(target.type()))
          || (own && step.position() > 1)
          || (onlyProducts && !rest.varying().above().stream().allMatch(CExpr::isPlace))) {
        return Optional.empty();
      } else if (own) {
        CExpr value =
            share.value().is(0)
                ? step.term()
                : new CExpr.Binary(Operator.ADD, share.value(), step.term());
        share = share.with(value).guardedIf(step.guarded());
      } else {
        stages.add(
            statement
                .in(step.domain())
                .with(new CExpr.Binary(Operator.ADD, target, step.term()))
                .guardedIf(step.guarded()));
      }
    }
    if (!Product.of(share.value(), target).equals(Product.factor(target))) {
      stages.add(0, share);
    }
    return Optional.of(stages);
  }
}
