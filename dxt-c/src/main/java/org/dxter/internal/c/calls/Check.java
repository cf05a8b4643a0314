package org.dxter.internal.c.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.codegen.print.Listing;

/**
 * A test of data at run time. Where it fails, the original loops run.
 *
 * @param scanned the matrices that it passes over
 * @param glanced those that it reads only in part, or only in rare cases
 * @param scalars the values that it computes
 * @param lines declarations that the conditions use
 */
public record Check(
    List<MatrixFactor> scanned,
    List<View> glanced,
    List<CExpr> scalars,
    List<String> lines,
    List<String> conditions) {
  /** The variable that says whether calls stand for the loops. A seed that fails clears it. */
  public static final String PASSED = "dxt_lifted";

  public boolean isEmpty() {
    return conditions.isEmpty();
  }

  /** How many entries it passes over, given a guess for the sizes that only a run decides. */
  public double words(long guess) {
    return scanned.stream().mapToDouble(each -> each.entries(guess)).sum();
  }

  private Stream<View> views() {
    return Stream.concat(scanned.stream().map(MatrixFactor::view), glanced.stream());
  }

  private Stream<CExpr> loads() {
    return scalars.stream().flatMap(scalar -> Assignment.loads(scalar).stream());
  }

  /** Whether it may read part of an array, or a scalar. */
  public boolean reads(CExpr base) {
    return views().anyMatch(view -> view.storage().base().equals(base))
        || loads().anyMatch(load -> load.contains(base));
  }

  /** Prints statements that leave its outcome in {@link #PASSED}. */
  public void print(Backend.Site site) {
    if (site.resident()) {
      views().forEach(view -> toHost(view, false, site));
      loads()
          .filter(load -> !(load instanceof CExpr.Use))
          .forEach(load -> Transfers.toHost("" + load, "" + load, false, site));
    }
    lines.forEach(site.out()::line);
    assign(PASSED, conditions, site.out());
  }

  static void toHost(View view, boolean written, Backend.Site site) {
    Transfers.toHost(view.first().element(), view.last().element(), written, site);
  }

  /** Prints the assignment of a conjunction, in which short tests share a line. */
  public static void assign(String variable, List<String> tests, Listing out) {
    List<String> lines = new ArrayList<>();
    for (String test : tests) {
      boolean fits = !lines.isEmpty() && lines.get(lines.size() - 1).length() + test.length() < 72;
      lines.add(fits ? lines.remove(lines.size() - 1) + " && " + test : test);
    }
    for (int at = 0; at < lines.size(); at++) {
      out.line(
          (at == 0 ? variable + " = " : "    ")
              + lines.get(at)
              + (at + 1 < lines.size() ? " &&" : ";"));
    }
  }
}
