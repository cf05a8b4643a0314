package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.Specification;

/** Maps the statements of a seed to interfaces, in the order that suits some sizes. */
public final class Lowering {
  private static final int MAX_STATEMENTS = 100;

  private final KnowledgeBase knowledge;
  private final Shorthands shorthands;
  private final Declaration.Seed seed;
  private final ImmutableMap<String, Node.Parameter> variables;
  private final Prices prices;
  private final Mapper mapper;
  private final Functions functions;
  private final Bindings bindings;
  private final Set<String> triangles = new HashSet<>();

  /**
   * A seed as a graph of interfaces, and as its plain definition, which owes nothing to that graph.
   */
  public record Lowered(Program program, Specification specification, Mapping mapping) {}

  private Lowering(
      KnowledgeBase knowledge, Declaration.Seed written, Map<String, Long> sizes, Algebra algebra) {
    this.knowledge = knowledge;
    shorthands = new Shorthands(written);
    seed = shorthands.seed();
    variables = Program.variables(seed, knowledge.typing());
    prices = new Prices(knowledge.typing(), sizes);
    mapper =
        new Mapper(
            algebra, new Steps(prices, new Temporaries(variables.keySet()), seed.location()));
    functions = new Functions(mapper, new Rewriting(mapper), seed.real());
    bindings = new Bindings(functions);
    for (Operand operand : seed.operands()) {
      String name = operand.name();
      Type type = requireNonNull(variables.get(name)).type();
      if (Matrices.isScalar(type)) {
        bindings.bindScalar(
            name, Coefficients.variable(name, type.is("real") ? usual(name) : Sign.NONE));
      } else {
        declare(name, Sign.POSITIVE);
        shorthands.result(name).ifPresent(sign -> bindings.storeResult(name, sign));
      }
    }
  }

  public static Lowered of(
      KnowledgeBase knowledge, Declaration.Seed seed, Map<String, Long> sizes) {
    return of(knowledge, seed, sizes, Algebra.of(knowledge));
  }

  /** With no identities, and each statement that is one call left as it is. */
  public static Lowered literally(
      KnowledgeBase knowledge, Declaration.Seed seed, Map<String, Long> sizes) {
    return of(knowledge, seed, sizes, Algebra.of(knowledge).with(List.of()));
  }

  /** The mapping that a seed would have if the unstable identities were allowed. */
  public static Mapping daring(
      KnowledgeBase knowledge, Declaration.Seed seed, Map<String, Long> sizes) {
    return of(knowledge, seed, sizes, Algebra.of(knowledge).daring()).mapping();
  }

  private static Lowered of(
      KnowledgeBase knowledge, Declaration.Seed seed, Map<String, Long> sizes, Algebra algebra) {
    if (seed.body().stream().flatMap(Statement::assignments).count() > MAX_STATEMENTS) {
      throw new Diagnostic(seed.location(), "more statements than the limit of " + MAX_STATEMENTS);
    }
    return new Lowering(knowledge, seed, sizes, algebra).lower(seed);
  }

  private Lowered lower(Declaration.Seed written) {
    Definition definition = new Definition(seed, variables);
    lower(seed.body(), List.of(), definition);
    Coalescing coalescing = new Coalescing(mapper.steps(), variables, shorthands.names());
    List<Step> steps =
        mapper.steps().all().stream().flatMap(step -> step.renamed(coalescing::home)).toList();
    Program program =
        knowledge.program(
            seed.with(
                ImmutableList.copyOf(Iterables.concat(seed.temporaries(), coalescing.storage())),
                steps.stream().flatMap(Step::statements).toList()));
    if (program.operands().values().stream().noneMatch(program::writes)) {
      throw new Diagnostic(seed.location(), seed.name() + " changes none of its operands");
    }
    List<Program.Bound> bounds = mapper.steps().bounds();
    return new Lowered(
        new Program(written, program.operands(), program.temporaries(), program.graph(), bounds),
        definition.specification(bounds, knowledge.algorithms()),
        new Mapping(
            steps.stream().flatMap(step -> step.lines(0)).toList(),
            functions.rewriting().used(),
            functions.rewriting().isTempted(),
            ImmutableMap.copyOf(coalescing.failures()),
            Set.copyOf(triangles),
            outputs()));
  }

  /** A loop may not run at all, so what it assigns must have a value before. */
  private Set<String> outputs() {
    Set<String> met = new HashSet<>();
    Set<String> outputs = new HashSet<>();
    for (Statement statement : seed.body()) {
      Set<String> read =
          statement.assignments().flatMap(each -> each.value().names().stream()).collect(toSet());
      for (String target :
          statement.assignments().flatMap(each -> each.targets().stream()).toList()) {
        boolean pivots =
            variables.containsKey(target)
                && requireNonNull(variables.get(target)).type().is("pivots");
        if (met.add(target)
            && statement instanceof Statement.Assign
            && (pivots || !read.contains(target))) {
          outputs.add(target);
        }
      }
      met.addAll(read);
    }
    return outputs;
  }

  /** A variable counts as positive unless it is declared otherwise. */
  private Sign usual(String name) {
    return shorthands.sign(name).orElse(Sign.POSITIVE);
  }

  /** Lets a declared name stand for its storage, whose value has shown some sign. */
  private void declare(String name, Sign seen) {
    bindings.store(name, variable(name, seen == Sign.NEGATIVE ? seen : Sign.POSITIVE));
  }

  /** One that is declared indefinite stays so. */
  private Stored variable(String name, Sign sign) {
    Stored storage = new Stored(name, requireNonNull(variables.get(name)).type());
    return storage.is("hermitian") || storage.isDiagonal()
        ? storage.signed(shorthands.sign(name).filter(Sign.MIXED::equals).orElse(sign))
        : storage;
  }

  /** The later statements are those that may run after these. */
  private void lower(List<Statement> statements, List<Statement> later, Definition definition) {
    for (int at = 0; at < statements.size(); at++) {
      Statement statement = statements.get(at);
      List<Statement> rest =
          ImmutableList.copyOf(
              Iterables.concat(statements.subList(at + 1, statements.size()), later));
      mapper.steps().at(statement.location());
      if (statement instanceof Statement.Repeat loop) {
        repeat(loop, rest, definition);
      } else {
        lower((Statement.Assign) statement, rest, definition);
      }
    }
  }

  private static long reads(String name, List<Statement> statements) {
    return statements.stream()
        .flatMap(Statement::assignments)
        .flatMap(each -> each.value().parts())
        .filter(new Expr.Name(name)::equals)
        .count();
  }

  private void repeat(Statement.Repeat loop, List<Statement> later, Definition definition) {
    List<Statement> onward = ImmutableList.<Statement>builder().add(loop).addAll(later).build();
    Set<String> outer = bindings.names();
    List<String> changed =
        loop.assignments()
            .flatMap(each -> each.targets().stream())
            .distinct()
            .filter(outer::contains)
            .toList();
    List<String> storage = new ArrayList<>();
    for (String name : changed) {
      storage.add(Diagnostic.at(loop.location(), () -> bindings.carry(name, carried(name))));
    }
    Map<String, Stored> declared =
        Maps.toMap(
            Iterables.filter(changed, variables::containsKey), name -> throughout(loop, name));
    Runnable unknown = () -> declared.forEach(bindings::store);
    storage.forEach(variable -> write(variable, onward));
    storage.forEach(mapper::forget);
    unknown.run();
    mapper.steps().enter(loop, storage);
    definition.repeat(loop, body -> lower(loop.body(), onward, body));
    bindings.keepOnly(outer);
    storage.forEach(variable -> write(variable, later));
    Expr test = new Expr.Name(bindings.scalar("" + loop.test().orElseThrow()).orElseThrow());
    mapper
        .steps()
        .leave(new Statement.Repeat(loop.counter(), Optional.of(test), List.of(), loop.location()))
        .forEach(mapper::forget);
    unknown.run();
  }

  /** A variable that a loop changes has no sign if it is negative at any time. */
  private Stored throughout(Statement.Repeat loop, String name) {
    boolean negative =
        bindings.isNegative(name)
            || loop.assignments()
                .anyMatch(
                    each ->
                        each.targets().contains(name) && Calls.isNegated(each.value(), bindings));
    return variable(name, negative ? Sign.MIXED : Sign.POSITIVE);
  }

  /** What is known of a scalar that a loop changes. */
  private Sign carried(String name) {
    return shorthands.sign(name).orElse(seed.real() ? Sign.MIXED : Sign.NONE);
  }

  /** Whether a loop that follows a statement assigns a name. */
  @SuppressWarnings(
      "ReferenceEquality") // an equal statement may stand both before a loop and in it
  private static boolean isCarried(String name, Statement.Assign statement, List<Statement> later) {
    return later.stream()
        .filter(
            each ->
                each instanceof Statement.Repeat
                    && each.assignments().noneMatch(inner -> inner == statement))
        .flatMap(Statement::assignments)
        .anyMatch(each -> each.targets().contains(name));
  }

  private void write(String variable, List<Statement> later) {
    bindings.release(variable, name -> reads(name, later) > 0);
  }

  private void lower(Statement.Assign statement, List<Statement> later, Definition definition) {
    Optional<Graph> call =
        new Calls(
                knowledge,
                seed,
                bindings,
                seed.body().size() == 1 || mapper.algebra().identities().isEmpty())
            .of(statement)
            .filter(graph -> !graph.nodes(Call.class).isEmpty());
    if (call.isEmpty()) {
      Formulas formulas = new Formulas(functions, bindings, definition::assume);
      definition.formula(
          statement,
          Diagnostic.at(statement.location(), () -> formula(statement, later, formulas)));
      return;
    }
    statement.targets().forEach(target -> write(target, later));
    Operation operation = Lists.reverse(call.get().nodes(Call.class)).get(0).operation();
    mapper
        .steps()
        .add(
            new Step(statement, Optional.of(operation), prices.flops(call.get()), List.of(), true));
    if (Calls.canFail(operation)) {
      mapper.steps().temporaries().mayFail(statement.targets().get(0), "%s", statement.value());
    }
    if (operation.name().equals("chol")) {
      definition.assume(new Expr.Name(statement.targets().get(0)), false);
    }
    Sign seen = Calls.isNegated(statement.value(), bindings) ? Sign.NEGATIVE : Sign.POSITIVE;
    statement.targets().forEach(mapper::forget);
    statement.targets().forEach(target -> declare(target, seen));
    statement
        .targets()
        .forEach(
            target ->
                holdsTriangle(target, Calls.leavesTriangle(operation, triangles.contains(target))));
    definition.call(call.get());
  }

  private void holdsTriangle(String name, boolean holds) {
    triangles.remove(name);
    triangles.addAll(holds ? Set.of(name) : Set.of());
  }

  /** Returns whether the value is a scalar. */
  private boolean formula(Statement.Assign statement, List<Statement> later, Formulas formulas) {
    String name = statement.targets().get(0);
    Node.Parameter declared = variables.get(name);
    Optional<Stored> storage =
        Optional.ofNullable(declared)
            .map(each -> new Stored(name, each.type()))
            .or(() -> bindings.matrix(name));
    if (storage.isPresent()) {
      Stored target = storage.get();
      if (!Matrices.isMatrix(target.stored()) || target.hasUnitDiagonal()) {
        throw new Diagnostic(
            name + " is a " + target.stored() + ", which no formula can be assigned to");
      }
      Expr value =
          target.isSelfImage()
              ? Calls.uncut(statement.value(), target, bindings)
              : statement.value();
      store(name, target, formulas.read(value), later);
      return false;
    }
    Reading value = formulas.read(statement.value());
    Optional<String> carried = bindings.scalar(name);
    if (carried.isPresent()) {
      Expr number = formulas.number(value);
      write(carried.get(), later);
      mapper.steps().compute(carried.get(), number, true);
      mapper.forget(carried.get());
    } else if (value.isScalar() && isCarried(name, statement, later)) {
      bindings.carry(name, formulas.number(value), carried(name));
    } else {
      bindings.bind(name, value, reads(name, later));
    }
    return value.sum().sizes().isEmpty();
  }

  private void store(String name, Stored target, Reading value, List<Statement> later) {
    MatrixSum sum = value.sum();
    List<Size> sizes = target.stored().sizes();
    boolean single = sizes.stream().allMatch(Size::isOne);
    if (!sum.equals(MatrixSum.of(Coefficients.ZERO)) && !(single && value.isNumber())) {
      boolean identity = !value.isScalar() && sum.sizes().isEmpty();
      MatrixSum.requireAlike(sizes, identity ? List.of(sizes.get(0), sizes.get(0)) : sum.sizes());
      requireOverlap(target, sum);
    }
    write(target.variable(), later);
    MatrixSum taken = functions.rewriting().assign(target, sum);
    if (variables.containsKey(name)) {
      holdsTriangle(name, sum.terms().stream().allMatch(Term::isTriangular));
      declare(
          name,
          sum.isHermitian()
              ? sum.sign()
              : sum.terms().stream().allMatch(Term::isNegated) ? Sign.NEGATIVE : Sign.MIXED);
    }
    if (!single && (target.is("matrix") || (target.is("hermitian") && sum.isHermitian()))) {
      bindings.holds(name, taken);
    }
  }

  /** Of the other triangle a target would keep only the diagonal, which nobody means. */
  private static void requireOverlap(Stored target, MatrixSum sum) {
    if (!target.is("matrix")
        && !sum.sizes().isEmpty()
        && sum.terms().stream()
            .flatMap(term -> term.chain().stream())
            .allMatch(
                each ->
                    each instanceof Stored t
                        && t.is("triangular")
                        && t.isLower() != target.isLower())) {
      throw new Diagnostic(
          "the value is %s triangular, and %s stores the other triangle; take its adjoint"
              .formatted(target.isLower() ? "upper" : "lower", target.variable()));
    }
  }
}
