package org.dxter.internal.c.lift;

import java.util.List;
import java.util.regex.Pattern;
import org.dxter.internal.c.source.Directives;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Stmt;

/** What OpenMP and OpenACC directives allow. A nest is lifted by its sequential meaning. */
record Pragmas(Unit unit) {
  static final String DATA = "pragma acc data";

  /** Pragmas that only say how a loop is to run. */
  private static final String HINT =
      "pragma (omp (parallel (for|loop)|simd|atomic|critical)|acc"
          + " (parallel|kernels|loop|atomic|data)|GCC (ivdep|unroll|novector)|clang"
          + " loop|(no)?unroll|ivdep|vector|(end)?scop)";

  private static final String SHARED = "pragma omp for";
  private static final String TEAM = "pragma omp parallel(?! (for|loop))";

  /** Those under which a statement is ordinary host code. */
  private static final String HOST =
      "pragma omp (single|master|critical|sections?|task)|" + TEAM + "|" + DATA;

  private List<Directives.Directive> on(Stmt statement) {
    return unit.directives().governing(statement);
  }

  boolean has(Stmt statement, String pattern) {
    return on(statement).stream().anyMatch(each -> each.is(pattern));
  }

  /** Whether a block is a team's or a device's loops, which can only be replaced together. */
  boolean isOneNest(Stmt statement) {
    return statement instanceof Stmt.Block
        && !statement.children().isEmpty()
        && (has(statement, "pragma acc (parallel|kernels)")
            || (has(statement, TEAM)
                && statement.children().stream().allMatch(each -> has(each, SHARED))));
  }

  /** Whether a call can stand inside a statement. */
  boolean admitsCalls(Stmt statement) {
    return on(statement).stream().allMatch(each -> each.is(HOST));
  }

  List<Directives.Directive> within(Stmt nest) {
    return unit.directives().within(unit.directives().start(nest), nest.span().end());
  }

  /**
   * Checks that a nest can be wrapped in a test.
   *
   * @throws Declined if a directive or a macro is in the way
   */
  void requireReplaceable(Stmt nest) {
    Pattern start = Pattern.compile(nest instanceof Stmt.Loop ? "for\\b" : "\\{");
    if (!start.matcher(unit.text()).region(nest.span().start(), nest.span().end()).lookingAt()
        || !unit.endsPlainly(nest)) {
      throw new Declined("it starts or ends within a macro");
    } else if (!unit.directives()
        .holdsOnlyPragmas(unit.directives().start(nest), nest.span().end())) {
      throw new Declined("it holds a preprocessor directive");
    }
    boolean team = has(nest, TEAM) && (isOneNest(nest) || has(nest, SHARED));
    for (Directives.Directive each : within(nest)) {
      if (each.is("pragma") && !each.is(HINT) && !(team && each.is(SHARED + "|" + TEAM))) {
        throw new Declined("one call cannot stand for #" + each.text());
      }
    }
  }
}
