package org.dxter.internal.c.tree;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A function definition.
 *
 * @param internal whether it is static, so that no other file can call it
 * @param escaped the variables that a pointer may point to
 */
public record Procedure(
    String name,
    Span span,
    boolean internal,
    List<Variable> parameters,
    Stmt body,
    Set<Variable> escaped) {
  public static Procedure of(
      String name, Span span, boolean internal, List<Variable> parameters, Stmt body) {
    Set<Variable> escaped = new HashSet<>();
    body.parts()
        .flatMap(part -> part.expressions().stream())
        .forEach(expr -> find(expr, false, escaped));
    return new Procedure(name, span, internal, parameters, body, escaped);
  }

  private static void find(CExpr expr, boolean addressed, Set<Variable> escaped) {
    boolean escapes = addressed || expr.type() instanceof CType.Array;
    if (expr.isPlace()) {
      place(expr, escapes, escaped);
    } else {
      boolean takesAddress =
          (expr instanceof CExpr.Unknown unknown && !unknown.plain())
              || (expr instanceof CExpr.Unary e && e.operator() == Prefix.ADDRESS);
      expr.children().forEach(child -> find(child, takesAddress, escaped));
    }
  }

  private static void place(CExpr expr, boolean escapes, Set<Variable> escaped) {
    if (expr instanceof CExpr.Use use && escapes) {
      escaped.add(use.variable());
    } else if (expr instanceof CExpr.Member member) {
      place(member.owner(), escapes, escaped);
    } else if (expr instanceof CExpr.Index element) {
      place(element.base(), escapes && element.base().type() instanceof CType.Array, escaped);
      find(element.index(), false, escaped);
    } else if (!expr.isPlace()) {
      find(expr, false, escaped);
    }
  }

  /** Whether a variable can be reached only by its name, in this function. */
  public boolean owns(Variable variable) {
    return variable.kind() != Variable.Kind.STATIC && !escaped.contains(variable);
  }

  /** Whether the value that a statement leaves in a scalar may be read outside that statement. */
  public boolean isLiveAfter(Stmt statement, Variable variable) {
    return !owns(variable) || new Liveness(statement, variable).isReadIn(body);
  }
}
