package org.dxter.internal.core.search;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.syntax.Declaration;

/**
 * A decision that a search must take, to show what would come of it.
 *
 * @param mayLeave whether a graph has had from a phase what it must
 */
record Constraint(
    Predicate<Rule.Match> allows, boolean fuses, BiPredicate<Phase, Derived> mayLeave) {
  static final Constraint NONE = new Constraint(match -> true, true, (phase, derived) -> true);

  /** The call of this match gets this refinement: no other, and no optimization that removes it. */
  static Constraint refining(Rule.Match chosen) {
    List<Object> site = site(chosen.root());
    Rule rule = chosen.rule();
    return new Constraint(
        match ->
            match.rule() == rule
                || match.rule().kind() != Declaration.RuleKind.REFINEMENT
                || !site(match.root()).equals(site),
        true,
        (phase, derived) -> derived.uses(rule.name()) || !phase.rules().containsValue(rule));
  }

  /** An optimization, or fusion, is among the steps. */
  static Constraint with(String step) {
    return new Constraint(
        match -> true, true, (phase, derived) -> derived.uses(step) || !offers(phase, step));
  }

  static Constraint without(String step) {
    return new Constraint(
        match -> !match.rule().name().equals(step), !step.equals(Phase.FUSE), NONE.mayLeave);
  }

  private static boolean offers(Phase phase, String step) {
    return step.equals(Phase.FUSE)
        ? phase.fuses()
        : phase.optimizations().stream().anyMatch(rule -> rule.name().equals(step));
  }

  /** What stays the same about a call while the steps before it are rewritten. */
  private static List<Object> site(Call call) {
    return List.of(
        call.operation(),
        call.layer(),
        call.operandTypes(),
        call.operands().stream().map(Node::home).filter(Node.Parameter.class::isInstance).toList());
  }
}
