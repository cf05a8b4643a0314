package org.dxter.internal.c.lift;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.calls.Backend;
import org.dxter.internal.c.calls.BoundSeed;
import org.dxter.internal.c.calls.Check;
import org.dxter.internal.c.calls.Prelude;
import org.dxter.internal.c.calls.Workspace;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/** Prints the code of a region, from its guard to the branch that holds its original loops. */
final class Replacement {
  private static final String IF_PASSED = "if (" + Check.PASSED + ")";

  private final Region region;
  private final Plan plan;
  private final Backend backend;
  private final Backend.Site site;

  /** Prints the calls, of which a function gives the seeds. */
  Replacement(Region region, boolean resident, Function<List<Piece>, Optional<BoundSeed>> seeds) {
    this.region = region;
    this.plan = Plan.of(region, resident);
    this.backend = region.backend();
    this.site = new Backend.Site(new Workspace(), new Listing(3), resident);
    region.nests().forEach(nest -> nest.arrays().forEach(site.workspace()::add));
    plan.checkpoint().print(false, region.type(), site);
    boolean tested = false;
    for (Plan.Group group : plan.groups()) {
      Optional<BoundSeed> seed = seeds.apply(group.pieces());
      provided(tested, () -> print(group.pieces(), seed));
      tested |=
          seed.filter(each -> backend.mayFail() || each.equations().get(0).isFactorization())
              .isPresent();
      for (Check check : group.then()) {
        provided(tested, () -> print(check));
        tested = true;
      }
    }
    if (!plan.checkpoint().isEmpty()) {
      site.out().open("if (!" + Check.PASSED + ")");
      plan.checkpoint().print(true, region.type(), site);
      site.out().close();
    }
  }

  private void provided(boolean tested, Runnable print) {
    if (tested) {
      site.out().open(IF_PASSED);
      print.run();
      site.out().close();
    } else {
      print.run();
    }
  }

  private void print(List<Piece> pieces, Optional<BoundSeed> seed) {
    if (seed.isPresent()) {
      seed.get().statements().forEach(line -> site.out().line("// " + line));
      backend.print(seed.get(), site);
    } else {
      Piece piece = pieces.get(0);
      asWritten(
          piece.steps().stream().map(Assignment::value),
          () -> backend.print(region.nestOf(piece), piece, site));
    }
  }

  private void print(Check check) {
    asWritten(check.scalars().stream(), () -> check.print(site));
  }

  /** What the program's own calls of math.h leave in errno must stay there. */
  private void asWritten(Stream<CExpr> values, Runnable print) {
    if (values.anyMatch(MathFunction::maySetErrnoIn)) {
      site.out().line("dxt_after_calls();");
      print.run();
      site.out().line("dxt_before_calls();");
    } else {
      print.run();
    }
  }

  /** The library routines and kernels that it calls. */
  List<String> routines() {
    return Prelude.routines(site.out().toString());
  }

  /** All that comes before the original loops, given some tests that come first. */
  String text(List<String> more) {
    List<String> tests = new ArrayList<>(more);
    tests.addAll(region.guard().tests(new Work(backend.mapping()).isLarge(region.nests())));
    tests.add("dxt_ready()");
    Predicate<Check> plain = check -> check.lines().isEmpty() && !site.resident();
    plan.first().stream().filter(plain).forEach(check -> tests.addAll(check.conditions()));
    Listing out = new Listing(0);
    out.open("");
    Check.assign("int " + Check.PASSED, tests, out);
    for (Check check : Iterables.filter(plan.first(), plain.negate()::test)) {
      out.open(IF_PASSED);
      check.print(new Backend.Site(site.workspace(), out, site.resident()));
      out.close();
    }
    out.open(IF_PASSED);
    out.line("dxt_before_calls();");
    calls(out);
    out.line("dxt_after_calls();");
    out.close();
    Map<Variable, Poly> results = region.lastNest().results();
    if (results.isEmpty()) {
      out.open("if (!" + Check.PASSED + ")");
    } else {
      out.open(IF_PASSED);
      results.forEach((variable, value) -> out.line(variable.name() + " = " + value + ";"));
      out.close(" else {");
    }
    return out.toString();
  }

  private void calls(Listing out) {
    List<String> needs = new ArrayList<>(backend.conditions(site));
    Poly workspace = site.workspace().length(site.out());
    CType.Real type = region.type();
    if (!workspace.equals(Poly.ZERO)) {
      out.line(
          "%s *const %s = (%s *)__builtin_malloc(sizeof(%s) * %s);"
              .formatted(type, Workspace.NAME, type, type, workspace.bracketed()));
      needs.add(0, Workspace.NAME);
    }
    if (!needs.isEmpty()) {
      Check.assign(Check.PASSED, Lists.transform(needs, each -> each + " != 0"), out);
    }
    out.open(needs.isEmpty() ? "" : IF_PASSED);
    site.workspace().declare(type, out);
    out.append(site.out());
    out.close();
    backend.release(out);
    if (!workspace.equals(Poly.ZERO)) {
      out.line("__builtin_free(" + Workspace.NAME + ");");
    }
  }
}
