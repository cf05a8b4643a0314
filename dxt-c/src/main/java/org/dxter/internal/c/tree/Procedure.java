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
    body.parts().flatMap(part -> part.terms().stream()).forEach(term -> find(term, false, escaped));
    return new Procedure(name, span, internal, parameters, body, escaped);
  }

  private static void find(Term term, boolean addressed, Set<Variable> escaped) {
    boolean escapes = addressed || term.type() instanceof CType.Array;
    if (term.isPlace()) {
      place(term, escapes, escaped);
    } else {
      boolean takesAddress =
          (term instanceof Term.Unknown unknown && !unknown.plain())
              || (term instanceof Term.Unary e && e.operator() == Prefix.ADDRESS);
      term.children().forEach(child -> find(child, takesAddress, escaped));
    }
  }

  private static void place(Term term, boolean escapes, Set<Variable> escaped) {
    if (term instanceof Term.Use use && escapes) {
      escaped.add(use.variable());
    } else if (term instanceof Term.Member member) {
      place(member.owner(), escapes, escaped);
    } else if (term instanceof Term.Index element) {
      place(element.base(), escapes && element.base().type() instanceof CType.Array, escaped);
      find(element.index(), false, escaped);
    } else if (!term.isPlace()) {
      find(term, false, escaped);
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
