package org.dxter.internal.codegen.generate;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;

/**
 * The parameters that {@code tune} fits: those whose names start with {@code per_}, and those that
 * are listed as communication or copying. How often some code pays one is its cost's derivative.
 */
public final class Prices {
  /** What counts the part of a cost that no price multiplies. */
  public static final String UNIT = "flop";

  private static final double STEP = 1e-3;
  private static final double ROUNDING = 1e-6;

  private final KnowledgeBase knowledge;
  private final SortedMap<String, Double> values = new TreeMap<>();
  private final Map<String, Typing> dearer;

  Prices(KnowledgeBase knowledge) {
    this.knowledge = knowledge;
    Set<String> listed =
        Sets.union(used(new Expr.Name("communication")), used(new Expr.Name("copying")));
    for (Declaration each : knowledge.vocabulary().declarations()) {
      String name = each.name();
      // Gamma is the unit itself.
      if (((name.startsWith("per_") && !name.equals("per_flop")) || listed.contains(name))
          && knowledge.vocabulary().definition(name).filter(Prices::isParameter).isPresent()) {
        values.put(name, Machines.value(knowledge, name));
      }
    }
    dearer =
        Maps.toMap(
            values.keySet(),
            name -> knowledge.typing().repriced(Map.of(name, value(name) + step(name))));
  }

  private static boolean isParameter(Declaration.Definition definition) {
    return definition.parameters().isEmpty() && definition.body() instanceof Expr.Num;
  }

  private double value(String name) {
    return values.getOrDefault(name, 0.0);
  }

  private double step(String name) {
    return STEP * Math.max(1, value(name));
  }

  /** The prices in an operation's cost, also by way of definitions. */
  Set<String> in(Operation operation) {
    return operation
        .cost()
        .map(cost -> Sets.intersection(values.keySet(), used(cost)))
        .map(Set::copyOf)
        .orElse(Set.of());
  }

  private Set<String> used(Expr formula) {
    Set<String> names = new HashSet<>();
    collect(formula, names);
    return names;
  }

  private void collect(Expr formula, Set<String> names) {
    Stream.concat(
            formula.functions(),
            formula.parts().filter(Expr.Name.class::isInstance).map(Expr::toString))
        .forEach(
            name -> {
              if (names.add(name)) {
                knowledge
                    .vocabulary()
                    .definition(name)
                    .ifPresent(each -> collect(each.body(), names));
              }
            });
  }

  /** How often some code pays each price, and the unit. Those that it never pays are left out. */
  SortedMap<String, Double> counts(Generated code) {
    double cost = cost(knowledge.typing(), code);
    SortedMap<String, Double> counts = new TreeMap<>();
    dearer.forEach((name, typing) -> counts.put(name, (cost(typing, code) - cost) / step(name)));
    double rest =
        cost - counts.entrySet().stream().mapToDouble(c -> value(c.getKey()) * c.getValue()).sum();
    counts.put(UNIT, rest > ROUNDING * cost ? rest : 0);
    counts.values().removeIf(count -> count <= 0);
    return counts;
  }

  /**
   * Refuses a cost that no linear fit can follow. Sharing work among several may well bend it, so
   * the code should be for one worker.
   */
  void requireLinear(Generated code) {
    Map<String, Double> counts = counts(code);
    Map<String, Double> doubled =
        new HashMap<>(Maps.transformValues(values, price -> 2 * price + 1));
    double cost = cost(knowledge.typing().repriced(doubled), code);
    double linear =
        counts.entrySet().stream()
            .mapToDouble(c -> doubled.getOrDefault(c.getKey(), 1.0) * c.getValue())
            .sum();
    if (Math.abs(cost - linear) > STEP * cost) {
      throw new Diagnostic(
          code.seed().seed().location(),
          "the cost of the probe %s is not linear in its prices, which are %s; rename any that tune should leave alone"
              .formatted(
                  code.seed().name(),
                  String.join(", ", Sets.intersection(values.keySet(), counts.keySet()))));
    }
  }

  private static double cost(Typing typing, Generated code) {
    return Costs.outermost(typing, Maps.transformValues(code.sizes(), Long::doubleValue))
        .total(code.best().graph());
  }
}
