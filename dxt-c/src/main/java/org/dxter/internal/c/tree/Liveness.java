package org.dxter.internal.c.tree;

/** Follows the value that one statement leaves in a scalar, to see if anything reads it. */
final class Liveness {
  private final Stmt source;
  private final Variable variable;
  private final CExpr scalar;
  private boolean read;
  private boolean jumped;

  Liveness(Stmt source, Variable variable) {
    this.source = source;
    this.variable = variable;
    this.scalar = new CExpr.Use(variable);
  }

  boolean isReadIn(Stmt body) {
    flow(body, false);
    return read;
  }

  /** Whether the scalar may hold the value after a statement, given whether it may before. */
  @SuppressWarnings("ReferenceEquality")
  private boolean flow(Stmt statement, boolean before) {
    if (statement == source) {
      return true;
    } else if (statement instanceof Stmt.Loop loop) {
      boolean entering = flow(loop.start(), before);
      boolean again = iteration(loop, entering);
      if (again && !entering) {
        iteration(loop, true);
      }
      return entering || again;
    }
    boolean holds = before || statement instanceof Stmt.Other;
    for (CExpr expr : statement.expressions()) {
      holds = flow(expr, holds);
    }
    if (statement instanceof Stmt.If branch) {
      boolean then = flow(branch.then(), holds);
      return flow(branch.otherwise(), holds) || then;
    }
    jumped |= holds && statement instanceof Stmt.Jump;
    for (Stmt child : statement.children()) {
      if (!(statement instanceof Stmt.Block && isIdle(child, holds))) {
        holds = flow(child, holds);
      }
    }
    return holds || statement instanceof Stmt.Other;
  }

  /** Whether a statement can be passed over. */
  private boolean isIdle(Stmt statement, boolean holds) {
    Contents contents = Contents.of(statement);
    return read
        || (!contents.entered()
            && !contents.mayHold(source)
            && !(holds && (contents.jumps() || contents.uses().contains(variable))));
  }

  private boolean iteration(Stmt.Loop loop, boolean before) {
    boolean outer = jumped;
    jumped = false;
    flow(loop.test(), before);
    boolean holds = flow(loop.body(), before) || jumped;
    loop.step().ifPresent(step -> flow(step, holds));
    jumped = outer;
    return holds;
  }

  private boolean flow(CExpr expr, boolean before) {
    if (expr instanceof CExpr.Binary e && e.operator() == Operator.COMMA) {
      return flow(e.right(), flow(e.left(), before));
    } else if (expr instanceof CExpr.Assign e && e.target().equals(scalar)) {
      flow(e.value(), before);
      return false;
    }
    read |= before && expr.contains(scalar);
    return before;
  }
}
