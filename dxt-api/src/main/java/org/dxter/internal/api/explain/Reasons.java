package org.dxter.internal.api.explain;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Objection;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.search.DerivationNode;
import org.dxter.internal.core.search.SearchSession;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Fusion;

/** Says why a rule, or fusion, is or is not in a winner. */
public record Reasons(Explainer explainer, String name) {
  private static final int MOST_LINES = 12;
  private static final int ANY_DEPTH = Integer.MAX_VALUE;

  /** A verdict, and then the evidence. */
  public List<String> lines() {
    KnowledgeBase knowledge = explainer.winner().knowledge();
    List<Rule> instances =
        knowledge.rules().stream().filter(rule -> rule.name().equals(name)).toList();
    boolean converts =
        knowledge.vocabulary().operations(name).stream()
            .anyMatch(each -> each.role() == Operation.Role.CONVERSION);
    if (knowledge.vocabulary().declarations().stream()
        .anyMatch(each -> each instanceof Declaration.Identity && each.name().equals(name))) {
      return identity();
    } else if (instances.isEmpty() && !converts && !name.equals(Phase.FUSE)) {
      throw new Diagnostic(
          "no rule is named '" + name + "', or it is switched off; 'dxter list rules' shows them");
    }
    long uses =
        explainer.winner().result().best().derivation().stream()
            .filter(line -> line.rule().equals(name))
            .count();
    List<SearchSession.Alternative> alternatives = alternatives();
    List<String> lines = new ArrayList<>(List.of(verdict(uses, converts, alternatives, instances)));
    alternatives.forEach(
        alternative ->
            lines.add("  " + explainer.decision(alternative) + ": " + outcome(alternative)));
    if (uses == 0 && name.equals(Phase.FUSE) && !alternatives.isEmpty()) {
      Fusion.obstacles(explainer.winner().best().graph(), knowledge.typing())
          .forEach(why -> lines.add("  " + why));
    } else if (uses == 0) {
      roots().forEach(node -> lines.addAll(objections(node, instances)));
    }
    return lines.stream().distinct().limit(MOST_LINES).toList();
  }

  private List<String> identity() {
    Generated winner = explainer.winner();
    if (winner.mapping().identities().contains(name)) {
      return List.of(name + " has rewritten the seed's formulas.");
    }
    return List.of(
        name
            + " is not in the mapping: "
            + winner
                .advice()
                .filter(advice -> advice.contains(name))
                .orElse("it fits nowhere that it saves flops")
            + ".");
  }

  /** The cheapest comes first. */
  private List<SearchSession.Alternative> alternatives() {
    return explainer.session().alternatives(ANY_DEPTH, name::equals).stream()
        .sorted(
            Comparator.comparing(
                each -> each.solution().map(Solution::cost).orElse(Double.POSITIVE_INFINITY)))
        .toList();
  }

  /** The best implementation with the rule, unless the winner has it. */
  public Optional<Generated> loser() {
    Generated winner = explainer.winner();
    boolean used =
        winner.result().best().derivation().stream().anyMatch(line -> line.rule().equals(name));
    return used
        ? Optional.empty()
        : alternatives().stream()
            .flatMap(each -> each.solution().stream())
            .findFirst()
            .map(winner::with);
  }

  private Stream<DerivationNode> roots() {
    return explainer.session().roots().stream().flatMap(top -> top.within(ANY_DEPTH));
  }

  private String verdict(
      long uses,
      boolean converts,
      List<SearchSession.Alternative> alternatives,
      List<Rule> instances) {
    if (uses > 0) {
      return name + " is in the winner" + (uses > 1 ? ", " + uses + " times." : ".");
    } else if (converts) {
      return name
          + " is a conversion that no planner chose: others serve every request for no more.";
    } else if (alternatives.stream().anyMatch(alternative -> alternative.solution().isPresent())) {
      return name + " applies, and lost.";
    } else if (!alternatives.isEmpty()) {
      return name
          + (instances.isEmpty()
              ? " is legal for no choice of algorithms."
              : " leads to no implementation.");
    } else if (instances.isEmpty()) {
      return "The seed has no two loops to fuse.";
    }
    String operation = instances.get(0).pattern().function();
    boolean met =
        roots().flatMap(Reasons::calls).anyMatch(call -> call.operation().name().equals(operation));
    return name
        + (met
            ? " does not apply in the winner."
            : " rewrites " + operation + ", which the winner never has.")
        + (explainer.session().result().fired().contains(name)
            ? " It applied within alternatives that lost."
            : "");
  }

  private String outcome(SearchSession.Alternative alternative) {
    return alternative
        .solution()
        .map(each -> explainer.against(each.cost()))
        .orElse(
            "nothing can finish it" + alternative.obstacle().map(", since "::concat).orElse(""));
  }

  private static Stream<Call> calls(DerivationNode node) {
    return node.stages().stream()
        .flatMap(stage -> stage.graph().nodes(Call.class).stream())
        .distinct();
  }

  /** Why each call of the rule's operation is not for the rule, unless it is. */
  private List<String> objections(DerivationNode node, List<Rule> instances) {
    List<String> lines = new ArrayList<>();
    for (Call call : calls(node).toList()) {
      List<Rule> fitting =
          instances.stream()
              .filter(rule -> rule.pattern().function().equals(call.operation().name()))
              .toList();
      List<Rule> here =
          fitting.stream()
              .filter(
                  rule ->
                      call.layer().isEmpty()
                          || rule.layer().orElse(call.layer()).equals(call.layer()))
              .toList();
      List<Optional<Objection>> objections =
          here.stream().map(rule -> rule.objection(call)).toList();
      if (!fitting.isEmpty() && objections.stream().allMatch(Optional::isPresent)) {
        String layers =
            fitting.stream()
                .flatMap(rule -> rule.layer().stream())
                .distinct()
                .collect(joining(", "));
        String why =
            objections.stream()
                .flatMap(Optional::stream)
                .max(Comparator.comparing(Objection::progress))
                .map(Objection::reason)
                .orElse("this is at layer " + call.layer() + ", and the rule is used at " + layers);
        lines.add("  " + explainer.formula(node, call) + ": " + why);
      }
    }
    return lines;
  }
}
