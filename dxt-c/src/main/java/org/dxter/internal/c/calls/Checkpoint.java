package org.dxter.internal.c.calls;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.nest.Storage;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * Copies of what some pieces overwrite, from which the original loops can start if a later test
 * fails. No other entry is copied, since another thread may own it.
 */
public record Checkpoint(
    List<CExpr> scalars,
    List<MatrixFactor> targets,
    List<Assignment> steps,
    Function<Assignment, Nest> nestOf) {
  /** What the loops clear before they read it needs no copy. */
  public static Checkpoint of(List<Piece> pieces, Function<Assignment, Nest> nestOf) {
    Set<CExpr> met = new HashSet<>();
    Set<MatrixFactor> covered = new HashSet<>();
    List<CExpr> scalars = new ArrayList<>();
    List<MatrixFactor> targets = new ArrayList<>();
    List<Assignment> steps = new ArrayList<>();
    for (Piece piece : pieces) {
      Predicate<Assignment> lasts =
          step -> !nestOf.apply(step).access(step.target()).storage().is(Variable.Kind.SCRATCH);
      if (!(piece instanceof Piece.Equation equation)) {
        piece.steps().stream().filter(lasts).forEach(steps::add);
      } else if (lasts.test(piece.steps().get(0))
          && covered.add(equation.target().stored())
          && (!equation.clears() || met.contains(equation.target().view().storage().base()))) {
        Assignment first = piece.steps().get(0);
        // A scalar may have no address.
        if (first.target() instanceof CExpr.Use) {
          scalars.add(first.target());
        } else {
          targets.add(equation.target().stored());
        }
      }
      for (Assignment step : piece.steps()) {
        step.places().forEach(place -> met.add(nestOf.apply(step).access(place).storage().base()));
      }
    }
    return new Checkpoint(scalars, targets, steps, nestOf);
  }

  public boolean isEmpty() {
    return scalars.isEmpty() && targets.isEmpty() && steps.isEmpty();
  }

  /** How many entries of matrices it copies, given a guess for the sizes. */
  public double words(long guess) {
    return targets.stream().mapToDouble(each -> each.entries(guess)).sum();
  }

  /** Prints the code that makes the copies, or that puts them back. */
  public void print(boolean back, CType.Real type, Backend.Site site) {
    int count = 0;
    for (CExpr scalar : scalars) {
      String copy = "dxt_kept" + count++;
      site.out()
          .line(
              back
                  ? scalar + " = " + copy + ";"
                  : "const %s %s = %s;".formatted(type, copy, scalar));
    }
    for (MatrixFactor target : targets) {
      View view = target.view();
      String copy = "dxt_kept" + count++;
      site.workspace().add(copy, view.rows().times(view.columns()));
      if (site.resident()) {
        Check.toHost(view, back, site);
      }
      site.out()
          .line(
              "%s(%d, %s, %s);"
                  .formatted(
                      Prelude.helper(type, "keep"),
                      back ? 1 : 0,
                      copy,
                      RangeChecks.entries(target)));
    }
    for (Assignment step : steps) {
      String copy = "dxt_kept" + count++;
      site.workspace().add(copy, step.domain().extents().stream().reduce(Poly.ONE, Poly::times));
      if (site.resident()) {
        Nest nest = nestOf.apply(step);
        List<Range> box = nest.box(step, step.target());
        Storage storage = nest.access(step.target()).storage();
        Transfers.toHost(
            storage.element(Lists.transform(box, Range::low)),
            storage.element(Lists.transform(box, Range::high)),
            back,
            site);
      }
      CExpr kept = CExpr.Constant.verbatim("*dxt_at++", type);
      site.out().open("");
      site.out().line("%s *dxt_at = %s;".formatted(type, copy));
      LoopPrinter.print(
          List.of(
              new Assignment(
                  step.domain(),
                  back ? step.target() : kept,
                  back ? kept : step.target(),
                  step.line())),
          site.out());
      site.out().close();
    }
  }
}
