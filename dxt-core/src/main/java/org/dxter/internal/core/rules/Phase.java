package org.dxter.internal.core.rules;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.syntax.Declaration;

/**
 * A stage of the search. Its rules run until they find nothing new, its planners finish each graph,
 * and graphs that still have an interface at a culled layer are dropped.
 *
 * @param rules by the operation at the root of their left side
 * @param fuses whether graphs that survive the cull also have their loops fused
 * @param fusedOnly the rules whose loops survive only if they are fused
 */
public record Phase(
    String name,
    ListMultimap<String, Rule> rules,
    boolean fuses,
    Set<String> fusedOnly,
    List<String> planners,
    Set<String> culls) {

  /** The name of the step that fuses two loops. */
  public static final String FUSE = "fuse";

  public boolean culls(Call call) {
    return call.isInterface() && culls.contains(call.layer());
  }

  public boolean hasRulesAt(String layer) {
    return Iterables.any(rules.values(), rule -> rule.layer().orElse(layer).equals(layer));
  }

  /** Whether a derivation has made a loop that is only there to be fused, and has not fused it. */
  public boolean leavesUnfused(Derived derived) {
    return derived.graph().nodes(Loop.class).stream()
        .map(loop -> loop.header().rule())
        .filter(fusedOnly::contains)
        .anyMatch(derived::uses);
  }

  /** The places at a call where this phase's rules fit. */
  public List<Rule.Match> matches(Call call) {
    List<Rule.Match> matches = new ArrayList<>();
    for (Rule rule : rules.get(call.operation().name())) {
      rule.match(call).ifPresent(matches::add);
    }
    return matches;
  }

  public boolean optimizes() {
    return Iterables.any(rules.values(), Phase::isOptimization);
  }

  public List<Rule> optimizations() {
    return rules.values().stream().filter(Phase::isOptimization).toList();
  }

  private static boolean isOptimization(Rule rule) {
    return rule.kind() == Declaration.RuleKind.OPTIMIZATION;
  }
}
