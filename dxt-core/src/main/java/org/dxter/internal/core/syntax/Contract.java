package org.dxter.internal.core.syntax;

import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What defines an interface that no formula does, and the data that checks give it.
 *
 * @param algorithm fixes its results; if there is none, any that satisfy the equations are right
 * @param equations each is {@code left == right}
 * @param symmetries under which the algorithm defines further instances of the interface
 */
public record Contract(
    List<Statement> algorithm, List<Expr> equations, List<Draw> draws, List<String> symmetries) {
  public static final Contract NONE = new Contract(List.of(), List.of(), List.of(), List.of());

  /** In an equation, what wraps the operands as they were before the call. */
  public static final String OLD = "old";

  /** The name of a fresh result. */
  public static final String RESULT = "result";

  /** Statements that turn random operands into test data of some sort. */
  public record Draw(String name, List<Statement> statements) {}

  /** Whether it says what the results are. */
  public boolean defines() {
    return !algorithm.isEmpty() || !equations.isEmpty();
  }

  /** The names of the functions and operations in it. */
  public Stream<String> calls() {
    return Stream.concat(
        equations.stream().flatMap(Expr::functions),
        Stream.concat(algorithm.stream(), draws.stream().flatMap(d -> d.statements().stream()))
            .flatMap(Statement::calls));
  }

  /** The variables that the algorithm assigns or, without one, whose old values are spoken of. */
  Set<String> targets() {
    return algorithm.isEmpty()
        ? equations.stream()
            .flatMap(Expr::parts)
            .filter(part -> part instanceof Expr.Apply e && e.function().equals(OLD))
            .flatMap(old -> old.names().stream())
            .collect(toSet())
        : written(algorithm).collect(toSet());
  }

  private static Stream<String> written(List<Statement> statements) {
    return statements.stream().flatMap(Contract::written);
  }

  private static Stream<String> written(Statement statement) {
    if (statement instanceof Statement.Sweep sweep) {
      return written(sweep.body()).map(name -> whole(name, sweep));
    } else if (statement instanceof Statement.Branch branch) {
      return Stream.concat(written(branch.then()), written(branch.otherwise()));
    }
    List<Statement.Join> joins =
        statement instanceof Statement.Joining joining ? joining.joins() : List.of();
    return statement
        .assignments()
        .flatMap(assign -> assign.targets().stream())
        .map(
            name ->
                joins.stream()
                    .filter(join -> join.name().equals(name))
                    .map(join -> join.blocks().get(0))
                    .findFirst()
                    .orElse(name));
  }

  /** The variable of which a name is a block in a sweep, or else that name. */
  private static String whole(String name, Statement.Sweep sweep) {
    return sweep.splits().stream()
        .map(Statement.Split::variable)
        .filter(variable -> name.matches(Pattern.quote(variable) + "[012]{1,2}"))
        .max(Comparator.comparing(String::length))
        .orElse(name);
  }
}
