package org.dxter.internal.core.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/**
 * Lets a target speak of the operations that it has never heard of. A rule for {@code Y :=
 * others(X, Y)} has an instance for each. There {@code X} stands for every operand that is only
 * read, and {@code Y} for every one that is overwritten. Any other statement, and each part of the
 * condition, is repeated for each of those that is a matrix.
 */
final class Others {
  static final String NAME = "others";

  private static final String DEFINITION = "-by-definition";

  private final Operation operation;

  /** What each name of the rule stands for, by the operands of the operation. */
  private final Map<String, Map<Operand, String>> packs = new HashMap<>();

  /** What names the operation among its instances, where the operands do not. */
  private final List<Expr> attributes;

  private final boolean solver;

  private Others(Operation operation, List<Expr> attributes, boolean solver) {
    this.solver = solver;
    this.operation = operation;
    this.attributes = attributes;
  }

  static String definitionOf(String operation) {
    return operation + DEFINITION;
  }

  static boolean isFor(Declaration.Rewrite rule) {
    return rule.left().size() == 1
        && rule.left().get(0) instanceof Statement.Assign left
        && isCall(left);
  }

  private static boolean isCall(Statement.Assign assign) {
    return assign.value() instanceof Expr.Apply call
        && call.function().equals(NAME)
        && call.arguments().size() == 2
        && assign.targets().equals(List.of("" + call.argument(1)));
  }

  /** An operation's plain algorithm is its first unblocked one. */
  static Declaration.Rewrite definition(Operation operation) {
    Statement.Assign call = operation.meaning().orElseThrow();
    List<Expr> arguments = new ArrayList<>(((Expr.Apply) call.value()).arguments());
    arguments.addAll(operation.attributes());
    return new Declaration.Rewrite(
        Declaration.RuleKind.REFINEMENT,
        definitionOf(operation.name()),
        operation.attributes(),
        List.of(),
        List.of(call.with(new Expr.Apply(operation.name(), arguments))),
        traits(operation),
        Optional.empty(),
        operation.contract().algorithm(),
        operation.location());
  }

  /** What tells an instance from its image under a symmetry, whose attributes may be the same. */
  private static Optional<Expr> traits(Operation operation) {
    return operation.operands().stream()
        .flatMap(
            operand ->
                operand.type().traits().stream()
                    .filter(Expr.Name.class::isInstance)
                    .<Expr>map(trait -> new Expr.Apply("is", new Expr.Name(operand.name()), trait)))
        .reduce((first, second) -> new Expr.Apply("and", first, second));
  }

  /**
   * Only an unblocked routine can compute with entries, and a definition holds only for a step of
   * 1.
   */
  static boolean isUnblocked(Rule rule, Typing typing) {
    return rule.isDefinition() || computesWithEntries(rule.statements(), typing);
  }

  private static boolean computesWithEntries(List<Statement> statements, Typing typing) {
    return statements.stream().anyMatch(each -> computesWithEntries(each, typing));
  }

  private static boolean computesWithEntries(Statement statement, Typing typing) {
    if (statement instanceof Statement.Sweep sweep) {
      return computesWithEntries(sweep.body(), typing);
    } else if (statement instanceof Statement.Branch branch) {
      return (typing.isArithmetic(branch.condition()) && namesEntries(branch.test()))
          || computesWithEntries(branch.then(), typing)
          || computesWithEntries(branch.otherwise(), typing);
    }
    return statement instanceof Statement.Arithmetic arithmetic
        && namesEntries(arithmetic.assign());
  }

  private static boolean namesEntries(Statement.Assign assign) {
    return Arithmetic.names(assign, true).stream()
        .anyMatch(name -> Character.isUpperCase(name.charAt(0)));
  }

  /** One serves all the instances of an operation, if their operands tell them apart. */
  static Stream<Declaration.Rewrite> instances(
      Declaration.Rewrite rule, List<Operation> all, boolean solver) {
    if (!all.get(0).freshTypes().isEmpty()) {
      return Stream.of();
    }
    return all.stream().map(Operation::operands).distinct().count() == all.size()
        ? Stream.of(instance(rule, all.get(0), List.of(), solver))
        : all.stream().map(each -> instance(rule, each, each.attributes(), solver));
  }

  private static Declaration.Rewrite instance(
      Declaration.Rewrite rule, Operation operation, List<Expr> attributes, boolean solver) {
    Others others = new Others(operation, attributes, solver);
    Expr.Apply call = (Expr.Apply) ((Statement.Assign) rule.left().get(0)).value();
    for (int at = 0; at < operation.operands().size(); at++) {
      Operand operand = operation.operands().get(at);
      others
          .pack("" + call.argument(operation.overwrites().contains(at) ? 1 : 0))
          .put(operand, operand.name());
    }
    others.pack("" + call.argument(0));
    return new Declaration.Rewrite(
        rule.kind(),
        rule.name(),
        ImmutableList.<Expr>builder()
            .add(new Expr.Name(operation.name()))
            .addAll(attributes)
            .addAll(rule.attributes())
            .build(),
        rule.symmetries(),
        others.statements(rule.left()),
        rule.condition().flatMap(others::condition),
        rule.heuristic(),
        others.statements(rule.right()),
        rule.location());
  }

  private Map<Operand, String> pack(String name) {
    return packs.computeIfAbsent(name, key -> new LinkedHashMap<>());
  }

  private List<Statement> statements(List<Statement> statements) {
    List<Statement> all = new ArrayList<>();
    for (Statement statement : statements) {
      if (statement instanceof Statement.Sweep sweep && sweep.splits().isEmpty()) {
        all.add(sweep.with(List.of(), statements(sweep.body())));
      } else if (statement instanceof Statement.Assign assign && assign.targets().size() == 1) {
        all.addAll(isCall(assign) ? List.of(call(assign)) : repeated(assign));
      } else {
        throw new Diagnostic(
            statement.location(),
            "a rule for others holds only assignments, and blocks that run once");
      }
    }
    return all;
  }

  private Statement call(Statement.Assign assign) {
    Map<Operand, String> names = new HashMap<>();
    assign.value().names().forEach(name -> names.putAll(pack(name)));
    if (names.size() < operation.operands().size()) {
      throw new Diagnostic(assign.location(), assign.value() + " does not pass all the operands");
    }
    List<String> operands =
        operation.operands().stream().map(each -> requireNonNull(names.get(each))).toList();
    return new Statement.Assign(
        operation.overwrites().stream().map(operands::get).toList(),
        new Expr.Apply(
            operation.name(),
            Stream.concat(operands.stream().map(Expr.Name::new), attributes.stream()).toList()),
        assign.layer(),
        assign.location());
  }

  private List<Statement> repeated(Statement.Assign assign) {
    String source =
        packIn(assign.value())
            .orElseThrow(() -> new Diagnostic(assign.location(), assign + " names no operands"));
    String target = assign.targets().get(0);
    List<Statement> each = new ArrayList<>();
    pack(source)
        .forEach(
            (operand, name) -> {
              String own =
                  pack(target)
                      .computeIfAbsent(
                          operand, key -> isMatrix(operand) ? name + "#" + target : name);
              if (isMatrix(operand)) {
                Expr value = assign.value().substitute(Map.of(source, new Expr.Name(name)));
                each.add(
                    new Statement.Assign(List.of(own), value, assign.layer(), assign.location()));
              }
            });
    return each;
  }

  private Optional<Expr> condition(Expr condition) {
    Stream<Expr> parts;
    if (condition instanceof Expr.Apply both && both.function().equals("and")) {
      parts = both.arguments().stream().flatMap(each -> condition(each).stream());
    } else if (Solvers.isTest(condition)) {
      parts = Solvers.spelled(condition, operation).filter(any -> solver).stream();
    } else if (packIn(condition).isPresent()) {
      String source = packIn(condition).get();
      parts =
          Maps.filterKeys(pack(source), Others::isMatrix).values().stream()
              .map(name -> condition.substitute(Map.of(source, new Expr.Name(name))));
    } else {
      parts = Stream.of(condition);
    }
    return parts.reduce((first, second) -> new Expr.Apply("and", first, second));
  }

  private Optional<String> packIn(Expr expr) {
    return expr.names().stream().filter(packs::containsKey).findFirst();
  }

  private static boolean isMatrix(Operand operand) {
    return operand.type().sizes().size() == 2;
  }
}
