package org.dxter.internal.c.offload;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.parallel.Placement;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Stmt;

/** Through which statements of a function its kernels' data can stay on the device. */
final class Residency {
  private final Analysis analysis;
  private final CRoutine routine;
  private final Set<Stmt> kernels = Sets.newIdentityHashSet();

  /** Those of the elements that are on the device. */
  private final Set<CType> movedTypes = new HashSet<>();

  Residency(Analysis analysis, CRoutine routine, List<KernelLaunch> launches) {
    this.analysis = analysis;
    this.routine = routine;
    for (KernelLaunch launch : launches) {
      kernels.add(launch.kernel().candidate().loop());
      launch
          .kernel()
          .operands()
          .arrays
          .values()
          .forEach(each -> movedTypes.add(each.footprint().location().type()));
    }
  }

  /** Whether the host touches nothing in a statement that a device could hold. */
  boolean lastsThrough(Stmt statement) {
    // What is declared here is gone before the data could come back.
    boolean declares =
        statement instanceof Stmt.Declare e
            && (e.variable().type() instanceof CType.Array
                || e.variable().type().isStructure()
                || analysis.aliases().isExposed(e.variable()));
    boolean plain =
        !declares
            && !(statement instanceof Stmt.Jump || statement instanceof Stmt.Other)
            && !new Placement(routine.unit()).isParallel(statement)
            && statement.expressions().stream().allMatch(expr -> isHarmless(expr));
    return kernels.contains(statement)
        || (plain && statement.children().stream().allMatch(each -> lastsThrough(each)));
  }

  private boolean isHarmless(CExpr expr) {
    if (expr instanceof CExpr.Use use) {
      return !analysis.aliases().isExposed(use.variable())
          && !use.type().isStructure()
          && !use.type().equals(CType.Other.VOLATILE);
    } else if (expr instanceof CExpr.Member field) {
      return !field.overlaid()
          && !field.type().equals(CType.Other.VOLATILE)
          && movedTypes.stream()
              .noneMatch(each -> analysis.aliases().mayOverlay(each, field.type()))
          && isHarmlessWayTo(field.owner());
    }
    return !expr.isPlace()
        && !(expr instanceof CExpr.Unknown)
        && (!(expr instanceof CExpr.Call call)
            || (call.mathematical()
                && analysis.program().callee(routine, call.function()).isEmpty()))
        && expr.children().stream().allMatch(each -> isHarmless(each));
  }

  /** To find a field, the host does not touch the rest of its structure. */
  private boolean isHarmlessWayTo(CExpr place) {
    if (place instanceof CExpr.Member field) {
      return isHarmlessWayTo(field.owner());
    } else if (place instanceof CExpr.Index e) {
      return isHarmless(e.index())
          && (e.base().type() instanceof CType.Array
              ? isHarmlessWayTo(e.base())
              : isHarmless(e.base()));
    }
    return place instanceof CExpr.Use;
  }
}
