package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Temporaries;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Matrices;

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

  /** What a scalar is called. */
  static String scalar(Node result) {
    Call call = (Call) result.step();
    return declared(result)
        .orElse(call.isArithmetic() ? "holds" : Ascii.toLowerCase(call.operation().name()));
  }

  /** What a fresh result is called where no rule says: after the matrices that it is made of. */
  static String plain(Node result, Scope scope) {
    Call call = (Call) result.step();
    Stream<String> function =
        call.operation().meaning().stream()
            .flatMap(meaning -> meaning.value().functions().limit(1));
    Stream<String> sources =
        call.operands().stream()
            .filter(each -> !Matrices.isScalar(each.type()))
            .map(each -> Lists.reverse(scope.formula(each).names()).get(0));
    return Matrices.isScalar(result.type())
        ? scalar(result)
        : declared(result)
            .orElseGet(
                () ->
                    Stream.concat(sources, function.filter(name -> name.matches("\\w+")))
                        .collect(joining("_")));
  }

  /** The name that its rule or its operation gives a fresh result. */
  public static Optional<String> declared(Node result) {
    Call call = (Call) result.step();
    return call.isTemporary()
        ? Optional.of(Temporaries.name(call))
        : call.operation().meaning().orElseThrow().targets().stream()
            .skip(call.results().indexOf(result))
            .findFirst();
  }

  /** The rule of the loop around a call is asked first. */
  String of(Node result, Scope scope) {
    Call call = (Call) result.step();
    int position = call.results().indexOf(result);
    String around = scope.outer().isEmpty() ? "" : scope.loop().header().rule();
    String operation = call.operation().name();
    boolean standsIn =
        call.isTemporary()
            || rules.stream()
                .anyMatch(
                    rule -> isForFreshValue(rule) && rule.calls().anyMatch(operation::equals));
    return rules.stream()
        .sorted(Comparator.comparing(rule -> !rule.name().equals(around)))
        .flatMap(Stems::assignments)
        .filter(each -> each.value() instanceof Expr.Apply e && e.function().equals(operation))
        .flatMap(each -> each.targets().stream().skip(position))
        .findFirst()
        .or(() -> inAlgorithm(call, around).filter(name -> standsIn))
        .orElseGet(() -> plain(result, scope));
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
    List<Statement.Assign> made =
        rules.stream()
            .filter(rule -> rule.name().equals(algorithm))
            .flatMap(Stems::assignments)
            .filter(each -> isFresh(each) && blocks(each.value()).containsAll(parts))
            .toList();
    return only(made.stream())
        .or(() -> only(made.stream().filter(each -> parts.containsAll(blocks(each.value())))));
  }

  /** The one new name that some statements give. */
  private static Optional<String> only(Stream<Statement.Assign> statements) {
    List<String> names =
        statements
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
