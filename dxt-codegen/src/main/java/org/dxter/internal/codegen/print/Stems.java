package org.dxter.internal.codegen.print;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;

/**
 * Finds what a temporary is called in the rule that made it. Equal values are one node, whatever
 * their names, so the graph cannot tell.
 *
 * @param rules those of the derivation
 */
public record Stems(List<Declaration.Rewrite> rules) {
  public static Stems of(Vocabulary vocabulary, List<String> used) {
    return new Stems(
        Streams.stream(Iterables.filter(vocabulary.declarations(), Declaration.Rewrite.class))
            .filter(rule -> used.contains(rule.name()))
            .toList());
  }

  /** The rule of the loop around a call is asked first. */
  Optional<String> of(Call call, Scope scope) {
    String around = scope.outer().isEmpty() ? "" : scope.loop().header().rule();
    String operation = call.operation().name();
    boolean standsIn =
        rules.stream()
            .anyMatch(rule -> isForFreshValue(rule) && rule.calls().anyMatch(operation::equals));
    return rules.stream()
        .sorted(Comparator.comparing(rule -> !rule.name().equals(around)))
        .flatMap(Stems::assignments)
        .filter(each -> each.value() instanceof Expr.Apply e && e.function().equals(operation))
        .flatMap(each -> each.target().stream())
        .findFirst()
        .or(() -> inAlgorithm(call, around).filter(name -> standsIn));
  }

  private static boolean isForFreshValue(Declaration.Rewrite rule) {
    return rule.left().stream().flatMap(Statement::assignments).allMatch(Stems::isFresh);
  }

  private static boolean isFresh(Statement.Assign assign) {
    return assign.targets().stream().noneMatch(assign.value().names()::contains);
  }

  private static Stream<Statement.Assign> assignments(Declaration.Rewrite rule) {
    return rule.right().stream().flatMap(Statement::assignments);
  }

  /**
   * A rule that only says how to compute a value leaves its name to the algorithm that needs it.
   */
  private Optional<String> inAlgorithm(Call call, String algorithm) {
    List<String> parts =
        call.inputs().stream()
            .flatMap(
                each ->
                    each.home() instanceof Node.Parameter block
                        ? Stream.of(block.part())
                        : Stream.of())
            .filter(part -> !part.isEmpty())
            .toList();
    List<String> names =
        rules.stream()
            .filter(rule -> rule.name().equals(algorithm))
            .flatMap(Stems::assignments)
            .filter(each -> isFresh(each) && blocks(each.value()).containsAll(parts))
            .flatMap(each -> each.target().filter(name -> name.matches("[A-Z]\\D*")).stream())
            .distinct()
            .toList();
    return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
  }

  /** The digits of the blocks that a formula reads. */
  private static List<String> blocks(Expr formula) {
    return formula.names().stream().map(name -> name.replaceFirst("^\\D+", "")).toList();
  }
}
