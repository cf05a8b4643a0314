package org.dxter.internal.dla.seed;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Transposition;

/** Finds the statements of a seed that are one call already, and so are left as they are. */
record Calls(KnowledgeBase knowledge, Declaration.Seed seed, Bindings bindings, boolean alone) {
  /**
   * The graph of a statement that calls an interface by name, or that spells one. Among other
   * statements a product is left to the mapping, which may have computed some of it or need it
   * again.
   */
  Optional<Graph> of(Statement.Assign statement) {
    Expr value = statement.value();
    boolean byName =
        statement.targets().size() > 1
            || (value instanceof Expr.Apply e
                && !e.function().equals("chol")
                && knowledge.vocabulary().operations(e.function()).stream()
                    .anyMatch(each -> each.role() != Operation.Role.VIEW));
    boolean unset =
        seed.temporaries().stream()
            .map(Operand::name)
            .anyMatch(
                name ->
                    !bindings.knows(name)
                        && (statement.targets().contains(name) || value.names().contains(name)));
    if (unset && statement.targets().size() == 1) {
      return Optional.empty();
    }
    try {
      Graph graph = knowledge.program(seed.with(seed.temporaries(), List.of(statement))).graph();
      return byName || graph.nodes(Call.class).stream().allMatch(this::isLeft)
          ? Optional.of(graph)
          : Optional.empty();
    } catch (Diagnostic diagnostic) {
      if (byName) {
        throw diagnostic;
      }
      return Optional.empty();
    }
  }

  /** The rules must be able to take the operands as they lie. */
  private boolean isLeft(Call call) {
    return call.isView()
        || (call.destination().isEmpty()
            && (alone || !call.operation().name().equals("gemm"))
            && (!call.operation().applies("full")
                || call.operandTypes().stream()
                    .allMatch(type -> Transposition.of(type) == Transposition.PLAIN)));
  }

  static boolean canFail(Operation operation) {
    return Set.of("chol", "lu", "lu_nopiv", "triinv").contains(operation.name());
  }

  /** Whether a call on a Hermitian variable leaves a triangle in it, such as a factor. */
  static boolean leavesTriangle(Operation operation, boolean held) {
    return Set.of("chol", "triinv").contains(operation.name())
        || operation.contract().equations().stream()
            .flatMap(Expr::functions)
            .anyMatch(Set.of("tril", "triu", "trilu", "triuu")::contains)
        || (held && operation.name().equals("scale"));
  }

  /** Whether each term of a formula has a minus, of its own or in a variable. */
  static boolean isNegated(Expr formula, Bindings bindings) {
    if (!(formula instanceof Expr.Apply e)) {
      return bindings.isNegative("" + formula);
    }
    List<Boolean> parts = e.arguments().stream().map(each -> isNegated(each, bindings)).toList();
    return switch (e.function() + "/" + parts.size()) {
      case "negate/1" -> !parts.get(0);
      case "+/2" -> parts.get(0) && parts.get(1);
      case "-/2" -> parts.get(0) && !parts.get(1);
      case "*/2" -> parts.get(0) ^ parts.get(1);
      case "full/1", "tril/1", "triu/1", "adjoint/1" -> parts.get(0);
      default -> false;
    };
  }

  /** Where only one triangle is stored, a term needs no cutting to it. */
  static Expr uncut(Expr expr, Stored target, Bindings bindings) {
    if (!(expr instanceof Expr.Apply e)) {
      return expr;
    } else if (e.function().equals(target.isLower() ? "tril" : "triu")
        && e.arguments().size() == 1) {
      return e.argument(0);
    }
    boolean scales =
        e.function().equals("*")
            && e.arguments().stream()
                .anyMatch(each -> each.names().stream().allMatch(bindings::isScalar));
    return scales || Set.of("+", "-", Expr.NEGATE).contains(e.function())
        ? e.map(each -> uncut(each, target, bindings))
        : e;
  }
}
