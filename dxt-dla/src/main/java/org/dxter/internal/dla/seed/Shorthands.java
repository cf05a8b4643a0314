package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;

/**
 * Spells out the shorthands of a seed, so that its mapping and its definition need to know few
 * forms: blocks, sizes as numbers, trapezoids, scalar results, counters, and what real data allows.
 */
final class Shorthands {
  /** {@code block(M, far row, far column, rows, columns)}, where the flags are 0 or 1. */
  static final String BLOCK = "block";

  /** The same with a sixth argument, which takes the place of that block. */
  static final String WITH_BLOCK = "with_block";

  private static final String SIZE = "size ";
  private static final ImmutableMap<String, Sign> SIGNS =
      ImmutableMap.of(
          "definite", Sign.POSITIVE, "positive", Sign.POSITIVE, "indefinite", Sign.MIXED);

  private final Declaration.Seed written;
  private final Set<String> assigned = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  private final Map<String, Expr> meanings = new HashMap<>();
  private final Map<String, Sign> signs = new HashMap<>();
  private final Map<String, Sign> results = new HashMap<>();
  private final Declaration.Seed seed;

  Shorthands(Declaration.Seed written) {
    this.written = written;
    written.body().forEach(this::collect);
    Iterables.concat(written.operands(), written.temporaries())
        .forEach(each -> names.add(each.name()));
    written.sizes().stream()
        .filter(size -> !names.contains(size))
        .forEach(size -> meanings.put(size, new Expr.Name(SIZE + size)));
    written.operands().forEach(this::nameBlocks);
    seed =
        written.with(
            written.operands().stream().map(this::operand).toList(),
            written.temporaries().stream().map(this::operand).toList(),
            statements(written.body()));
  }

  Declaration.Seed seed() {
    return seed;
  }

  /** All that the seed declares or assigns. */
  Set<String> names() {
    return names;
  }

  /** The sign that a variable is declared to have. */
  Optional<Sign> sign(String variable) {
    return Optional.ofNullable(signs.get(variable));
  }

  /** If a variable is a scalar result, which is passed as a 1 by 1 matrix, what is known of it. */
  Optional<Sign> result(String variable) {
    return Optional.ofNullable(results.get(variable));
  }

  static List<String> sizesIn(Expr formula) {
    return formula.names().stream().filter(name -> name.startsWith(SIZE)).toList();
  }

  static Size size(String name) {
    return new Size.Symbol(name.substring(SIZE.length()));
  }

  /** A formula with its blocks and sizes as the user writes them. */
  static Expr shown(Expr formula) {
    if (!(formula instanceof Expr.Apply e)) {
      return sizesIn(formula).isEmpty() ? formula : new Expr.Name("" + size("" + formula));
    }
    return e.function().equals(BLOCK) && e.arguments().size() == 5
        ? new Expr.Name(
            ""
                + e.argument(0)
                + ((int) ((Expr.Num) e.argument(1)).value() + 1)
                + ((int) ((Expr.Num) e.argument(2)).value() + 1))
        : e.map(Shorthands::shown);
  }

  private void collect(Statement statement) {
    if (statement instanceof Statement.Repeat loop) {
      loop.counter().ifPresent(counter -> names.add(counter.name()));
      loop.body().forEach(this::collect);
    } else {
      assigned.addAll(Program.requireAssignment(statement).targets());
      names.addAll(assigned);
    }
  }

  /** A size that is written as a sum of two cuts its operand in two. */
  private void nameBlocks(Operand operand) {
    List<List<Expr>> sides =
        operand.type().sizes().stream()
            .map(
                size ->
                    size instanceof Expr.Apply sum && sum.function().equals("+")
                        ? sum.arguments()
                        : List.of(size))
            .toList();
    if (sides.size() != 2
        || !sides.stream().flatMap(List::stream).allMatch(Expr.Name.class::isInstance)) {
      return;
    }
    for (int row = 0; row < sides.get(0).size(); row++) {
      for (int column = 0; column < sides.get(1).size(); column++) {
        String name =
            operand.name()
                + (sides.get(0).size() > 1 ? row + 1 : "")
                + (sides.get(1).size() > 1 ? column + 1 : "");
        if (Stream.concat(written.operands().stream(), written.temporaries().stream())
            .noneMatch(each -> each.name().equals(name))) {
          meanings.put(
              name,
              new Expr.Apply(
                  BLOCK,
                  new Expr.Name(operand.name()),
                  new Expr.Num(row),
                  new Expr.Num(column),
                  new Expr.Name(SIZE + sides.get(0).get(row)),
                  new Expr.Name(SIZE + sides.get(1).get(column))));
        }
      }
    }
  }

  private Operand operand(Operand operand) {
    String name = operand.name();
    Operand.Spec type = operand.type();
    Set<String> words = new HashSet<>(Lists.transform(type.traits(), Expr::toString));
    List<Expr> traits = new ArrayList<>(type.traits());
    String kind = written.real() && type.kind().equals("symmetric") ? "hermitian" : type.kind();
    if (Set.of("scalar", "hermitian", "diagonal").contains(kind)) {
      Sets.intersection(SIGNS.keySet(), words)
          .forEach(word -> signs.put(name, requireNonNull(SIGNS.get(word))));
      traits.removeIf(trait -> SIGNS.containsKey("" + trait));
    }
    if (kind.equals("scalar")) {
      boolean real = written.real() || signs.containsKey(name) || words.contains("real");
      if (assigned.contains(name)) {
        results.put(name, real ? Sign.MIXED : Sign.NONE);
        return new Operand(
            name, Temporaries.spec("matrix", List.of(Size.Symbol.ONE, Size.Symbol.ONE), false));
      }
      traits = real ? List.of(new Expr.Name("real")) : traits;
    } else if (kind.equals("triangular") && Set.copyOf(type.sizes()).size() == 2) {
      if (assigned.contains(name) || words.contains("unit") || words.contains("given")) {
        throw new Diagnostic(
            written.location(),
            "shapes do not conform: "
                + name
                + " is not square, so it can only be an input with a stored diagonal");
      }
      meanings.put(
          name, new Expr.Apply(words.contains("upper") ? "triu" : "tril", new Expr.Name(name)));
      return new Operand(name, new Operand.Spec(new Expr.Name("matrix"), type.sizes(), List.of()));
    }
    return new Operand(
        name,
        new Operand.Spec(
            kind.equals(type.kind()) ? type.base() : new Expr.Name(kind), type.sizes(), traits));
  }

  private List<Statement> statements(List<Statement> statements) {
    return statements.stream()
        .flatMap(
            each ->
                each instanceof Statement.Repeat loop
                    ? loop(loop)
                    : assignment((Statement.Assign) each))
        .toList();
  }

  /** A loop runs while a scalar is not zero, which is set before it and at the end of its body. */
  private Stream<Statement> loop(Statement.Repeat loop) {
    BiFunction<String, Expr, Statement> set =
        (name, value) ->
            new Statement.Assign(List.of(name), formula(value), Optional.empty(), loop.location());
    Set<String> changed =
        loop.assignments().flatMap(each -> each.targets().stream()).collect(toSet());
    if (loop.counter().isEmpty()
        && Collections.disjoint(changed, loop.test().orElseThrow().names())) {
      throw new Diagnostic(
          loop.location(), "this loop assigns nothing that its test reads, so it would never end");
    }
    List<Statement> before = new ArrayList<>();
    List<Statement> body = new ArrayList<>(statements(loop.body()));
    List<Expr> tests = new ArrayList<>();
    for (Statement.Counter counter : loop.counter().stream().toList()) {
      Expr name = new Expr.Name(counter.name());
      if (assigned.contains(counter.name())
          || written.operands().stream().anyMatch(each -> each.name().equals(counter.name()))) {
        throw new Diagnostic(loop.location(), "the counter " + name + " needs a name of its own");
      }
      signs.put(counter.name(), Sign.MIXED);
      before.add(set.apply(counter.name(), new Expr.Apply("real", counter.first())));
      body.add(set.apply(counter.name(), new Expr.Apply("+", name, Coefficients.ONE)));
      tests.add(new Expr.Apply("<=", name, counter.last()));
    }
    loop.test().ifPresent(tests::add);
    String going = "going";
    while (!names.add(going)) {
      going += "_on";
    }
    Expr test = tests.size() > 1 ? new Expr.Apply("and", tests) : new Expr.Apply("number", tests);
    before.add(set.apply(going, test));
    body.add(set.apply(going, test));
    before.add(
        new Statement.Repeat(
            loop.counter(), Optional.of(new Expr.Name(going)), body, loop.location()));
    return before.stream();
  }

  private Stream<Statement> assignment(Statement.Assign statement) {
    Expr value = formula(statement.value());
    List<String> targets = statement.targets();
    if (targets.size() == 2
        && value instanceof Expr.Apply e
        && e.function().equals("qr")
        && e.arguments().size() == 1) {
      // The one that may overwrite the matrix comes second.
      return Stream.of(0, 1)
          .sorted(Comparator.comparing(at -> e.names().contains(targets.get(at))))
          .map(
              at ->
                  stored(
                      statement,
                      targets.get(at),
                      new Expr.Apply(at == 0 ? "q_of" : "r_of", e.arguments())));
    }
    return Stream.of(
        targets.size() == 1 ? stored(statement, targets.get(0), value) : statement.with(value));
  }

  private Statement stored(Statement.Assign statement, String target, Expr value) {
    if (meanings.get(target) instanceof Expr.Apply block) {
      List<Expr> arguments =
          ImmutableList.<Expr>builder().addAll(block.arguments()).add(value).build();
      return new Statement.Assign(
          List.of("" + block.argument(0)),
          new Expr.Apply(WITH_BLOCK, arguments),
          statement.layer(),
          statement.location());
    }
    Expr kept = results.get(target) == Sign.MIXED ? new Expr.Apply("real", value) : value;
    return new Statement.Assign(List.of(target), kept, statement.layer(), statement.location());
  }

  private Expr formula(Expr formula) {
    if (!(formula instanceof Expr.Apply e)) {
      return formula.substitute(meanings);
    }
    Expr.Apply inner = e.map(this::formula);
    if (written.real() && e.arguments().size() == 1) {
      return switch (e.function()) {
        case "transpose" -> new Expr.Apply(Expr.ADJOINT, inner.arguments());
        case "conj" -> inner.argument(0);
        default -> inner;
      };
    }
    return inner;
  }
}
