package org.dxter.internal.core.search;

import java.util.List;
import java.util.Optional;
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
 * @param required an optimization, or fusion, that must be among the steps
 */
record Constraint(Predicate<Rule.Match> allows, boolean fuses, Optional<String> required) {
  static final Constraint NONE = new Constraint(match -> true, true, Optional.empty());

  /** The call of this match gets no other refinement. */
  static Constraint refining(Rule.Match chosen) {
    List<Object> site = site(chosen.root());
    return new Constraint(
        match ->
            match.rule() == chosen.rule()
                || match.rule().genre() != Declaration.Genre.REFINEMENT
                || !site(match.root()).equals(site),
        true,
        Optional.empty());
  }

  static Constraint with(String step) {
    return new Constraint(match -> true, true, Optional.of(step));
  }

  static Constraint without(String step) {
    return new Constraint(
        match -> !match.rule().name().equals(step), !step.equals(Phase.FUSE), Optional.empty());
  }

  /** What stays the same about a call while the steps before it are rewritten. */
  private static List<Object> site(Call call) {
    return List.of(
        call.operation(),
        call.layer(),
        call.operandTypes(),
        call.operands().stream().map(Node::home).filter(Node.Parameter.class::isInstance).toList());
  }

  /** Whether a graph has had from a phase what it must. */
  boolean mayLeave(Phase phase, Derived derived) {
    return required
        .filter(
            name ->
                name.equals(Phase.FUSE)
                    ? phase.fuses()
                    : phase.optimizations().stream().anyMatch(rule -> rule.name().equals(name)))
        .map(name -> derived.steps().stream().anyMatch(step -> step.rule().equals(name)))
        .orElse(true);
  }
}
