package org.dxter.internal.api.lint;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.run.Examples;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;

/** Finds what is not wrong with some rules, but is unlikely to be what their author meant. */
public record Advice(Target target, Settings settings, Predicate<String> wanted) {
  private static final double SIZE = 4096;

  /** What a cost may fall short by, since counts leave out terms of lower order. */
  private static final double LEAST_SHARE = 0.9;

  /** The refinements whose right side costs one worker less than the left side's flops. */
  public List<String> underpriced() {
    KnowledgeBase knowledge = new Loader(target, target.alone(settings.type('d'))).load(List.of());
    Map<String, String> found = new LinkedHashMap<>();
    for (Rule rule : knowledge.rules()) {
      if (wanted.test(rule.name())
          && rule.kind() == Declaration.RuleKind.REFINEMENT
          && !found.containsKey(rule.name())) {
        share(rule, knowledge.typing())
            .filter(share -> share < LEAST_SHARE)
            .ifPresent(
                share ->
                    found.put(
                        rule.name(),
                        String.format(
                            Locale.ROOT,
                            "%s costs %.0f%% of the flop count of %s, so the search will favour it"
                                + " unduly; check the costs of what it calls",
                            rule,
                            100 * share,
                            rule.pattern().function())));
      }
    }
    return List.copyOf(found.values());
  }

  private static Optional<Double> share(Rule rule, Typing typing) {
    try {
      // Vectors come last, since their costs are not those of flops.
      List<Rule.Match> examples = new ArrayList<>(new Examples(typing, new Random(0)).of(rule, 6));
      examples.sort(
          Comparator.comparing(
              match ->
                  match.root().operandTypes().stream()
                      .anyMatch(type -> type.sizes().contains(Size.Symbol.ONE))));
      // On single entries, no count says what is too little.
      examples.removeIf(
          match ->
              match.root().operandTypes().stream()
                  .flatMap(type -> type.sizes().stream())
                  .allMatch(Size::isOne));
      for (Rule.Match match : examples) {
        List<Size> sizes =
            match.variables().values().stream()
                .flatMap(operand -> operand.type().sizes().stream())
                .flatMap(Size::atoms)
                .toList();
        Costs costs =
            Costs.at(
                typing,
                Maps.toMap(
                    sizes,
                    size -> size.constant().isPresent() ? size.constant().getAsInt() : SIZE));
        Optional<Graph> right = rule.right(match);
        if (right.isPresent()) {
          return Optional.of(costs.total(right.get()) / costs.of(match.root()));
        }
      }
      return Optional.empty();
    } catch (Diagnostic broken) {
      // The check itself reports this.
      return Optional.empty();
    }
  }

  /**
   * The rules that apply nowhere in the search for any seed. Only seeds that can meet one are
   * searched.
   */
  public List<String> idle() {
    Generator generator = new Generator(target, settings, List.of("*"));
    KnowledgeBase knowledge = generator.knowledge();
    List<Rule> idle = new ArrayList<>(knowledge.rules());
    idle.removeIf(rule -> !wanted.test(rule.name()));
    RuleFingerprints fingerprints = new RuleFingerprints(knowledge);
    Map<Program, Set<String>> reach =
        Maps.toMap(generator.seeds(), seed -> fingerprints.operations(seed.graph()));
    List<Program> seeds = new ArrayList<>(generator.seeds());
    seeds.sort(Comparator.comparing(seed -> requireNonNull(reach.get(seed)).size()));
    List<String> advice = new ArrayList<>();
    for (Program seed : seeds) {
      if (idle.stream()
          .anyMatch(rule -> requireNonNull(reach.get(seed)).contains(rule.pattern().function()))) {
        try {
          Set<String> fired =
              generator
                  .generate(seed, generator.sizes(seed), Search.Progress.SILENT)
                  .result()
                  .fired();
          idle.removeIf(rule -> fired.contains(rule.name()));
        } catch (Diagnostic diagnostic) {
          return List.of(diagnostic.getMessage());
        }
      }
    }
    idle.stream()
        .map(
            rule ->
                "%s: rule %s never fires, in the search for any seed; 'dxter explain SEED --why %2$s' says why"
                    .formatted(rule.location(), rule.name()))
        .distinct()
        .forEach(advice::add);
    return advice;
  }
}
