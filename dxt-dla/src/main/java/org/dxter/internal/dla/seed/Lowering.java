package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Sum;
import org.dxter.internal.dla.matrix.Transposition;
import org.dxter.internal.dla.numeric.Specification;

/** Maps the statements of a seed to interfaces, in the order that suits some sizes. */
public final class Lowering {
  private static final int MAX_STATEMENTS = 100;

  private final KnowledgeBase knowledge;
  private final Declaration.Seed seed;
  private final ImmutableMap<String, Node.Parameter> variables;
  private final Set<String> unset = new HashSet<>();
  private final Signs signs = new Signs();
  private final Steps steps;
  private final Products products;
  private final Formulas formulas;
  private final Definition definition;

  /**
   * A seed as a graph of interfaces, and as its plain definition, which owes nothing to that graph.
   */
  public record Lowered(Program program, Specification specification) {}

  private Lowering(KnowledgeBase knowledge, Declaration.Seed seed, Map<String, Long> sizes) {
    this.knowledge = knowledge;
    this.seed = seed;
    variables = Program.variables(seed, knowledge.typing());
    steps = new Steps(knowledge.typing(), variables.keySet(), seed.location());
    products = new Products(steps, knowledge.typing(), sizes);
    definition = new Definition(variables, seed.location());
    formulas = new Formulas(steps, products, signs, definition::assume);
    seed.temporaries().forEach(each -> unset.add(each.name()));
    Maps.filterKeys(variables, name -> !unset.contains(name))
        .forEach((name, value) -> formulas.declare(name, value.type()));
  }

  public static Lowered of(
      KnowledgeBase knowledge, Declaration.Seed seed, Map<String, Long> sizes) {
    if (seed.body().size() > MAX_STATEMENTS) {
      throw new Diagnostic(seed.location(), "more statements than the limit of " + MAX_STATEMENTS);
    }
    Lowering lowering = new Lowering(knowledge, seed, sizes);
    for (Statement statement : seed.body()) {
      lowering.lower(Program.requireAssignment(statement));
    }
    Program program = knowledge.program(Coalescing.of(seed, lowering.steps, knowledge.typing()));
    if (program.operands().values().stream().noneMatch(program::writes)) {
      throw new Diagnostic(seed.location(), seed.name() + " changes none of its operands");
    }
    return new Lowered(
        new Program(seed, program.operands(), program.temporaries(), program.graph()),
        new Specification(
            new Program(
                seed,
                program.operands(),
                ImmutableMap.copyOf(
                    Maps.difference(lowering.variables, program.operands()).entriesOnlyOnLeft()),
                lowering.definition.graph()),
            lowering.definition.assumptions(),
            knowledge.algorithms()));
  }

  private void lower(Statement.Assign statement) {
    steps.at(statement.location());
    Optional<Graph> call = asOneCall(statement);
    if (call.isPresent()) {
      steps.add(statement);
      statement.targets().forEach(products::forget);
      statement
          .value()
          .parts()
          .forEach(
              part -> {
                if (part instanceof Expr.Apply e && e.function().equals("chol")) {
                  definition.assume(e.argument(0));
                }
              });
      definition.call(call.get());
    } else {
      definition.formula(statement, Diagnostic.at(statement.location(), () -> formula(statement)));
    }
    signs.assign(statement);
  }

  /** A statement that spells one interface is left as it is. One that calls by name must be one. */
  private Optional<Graph> asOneCall(Statement.Assign statement) {
    boolean byName =
        statement.targets().size() > 1
            || (statement.value() instanceof Expr.Apply e
                && !e.function().equals("chol")
                && knowledge.vocabulary().operations(e.function()).stream()
                    .anyMatch(each -> each.role() != Operation.Role.VIEW));
    if (!Collections.disjoint(unset, statement.targets())
        || statement.value().parts().anyMatch(part -> unset.contains("" + part))) {
      return Optional.empty();
    }
    try {
      Graph graph = knowledge.program(seed.with(seed.temporaries(), List.of(statement))).graph();
      return byName || graph.nodes(Call.class).stream().allMatch(Lowering::isPlain)
          ? Optional.of(graph)
          : Optional.empty();
    } catch (Diagnostic diagnostic) {
      if (byName) {
        throw diagnostic;
      }
      return Optional.empty();
    }
  }

  /** Whether the rules can be expected to take a call's operands as they lie. */
  private static boolean isPlain(Call call) {
    return call.isView()
        || (call.destination().isEmpty()
            && (!call.operation().applies("full")
                || call.operandTypes().stream()
                    .allMatch(type -> Transposition.of(type) == Transposition.PLAIN)));
  }

  /** Returns the type that the definition gives the value, if the target is a new name. */
  private Type formula(Statement.Assign statement) {
    String name = statement.targets().get(0);
    Node.Parameter stored = variables.get(name);
    if (stored == null) {
      List<Term> sum = formulas.read(statement.value());
      formulas.bind(name, sum);
      return formulas
          .read(new Expr.Name(name))
          .get(0)
          .factor()
          .map(Factor::type)
          .orElse(Type.SCALAR);
    }
    Factor target = new Factor(name, stored.type());
    if (!Matrices.isMatrix(stored.type()) || target.hasUnitDiagonal()) {
      throw new Diagnostic(
          name + " is a " + stored.type() + ", which no formula can be assigned to");
    }
    List<Term> sum =
        formulas.read(target.isSelfImage() ? uncut(statement.value(), target) : statement.value());
    Formulas.requireAlike(stored.type().sizes(), sum.get(0).sizes());
    requireOverlap(target, sum);
    products.assign(target, sum);
    formulas.declare(name, stored.type());
    unset.remove(name);
    return stored.type();
  }

  /** Of the other triangle a target would keep only the diagonal, which nobody means. */
  private static void requireOverlap(Factor target, List<Term> sum) {
    String other = target.is("lower") ? "upper" : "lower";
    if (!target.is("matrix")
        && sum.stream()
            .flatMap(term -> term.chain().stream())
            .allMatch(each -> each.is("triangular") && each.is(other))) {
      throw new Diagnostic(
          "the value is %s triangular, and %s stores the other triangle; take its adjoint"
              .formatted(other, target.variable()));
    }
  }

  /** Where only one triangle is stored, a term needs no cutting to it. */
  private static Expr uncut(Expr expr, Factor target) {
    if (!(expr instanceof Expr.Apply e)) {
      return expr;
    } else if (e.function().equals(target.is("lower") ? "tril" : "triu")
        && e.arguments().size() == 1) {
      return e.argument(0);
    }
    boolean scales =
        e.function().equals("*") && e.arguments().stream().anyMatch(Lowering::isScalar);
    return scales || Set.of("+", "-", Expr.NEGATE).contains(e.function())
        ? e.map(each -> uncut(each, target))
        : e;
  }

  private static boolean isScalar(Expr expr) {
    return expr.parts()
        .noneMatch(part -> part instanceof Expr.Name name && !Sum.isScalarName(name.text()));
  }
}
