package org.dxter.internal.c.parallel;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/**
 * A function that names a global array sees the original, and never a thread's copy. Its body does,
 * once it stands in the loop.
 */
final class Inlining {
  private Inlining() {}

  /** Whether all the calls that reach a location by its name can give way to their bodies. */
  static boolean covers(CandidateLoop candidate, Footprint footprint) {
    try {
      bodies(candidate, footprint);
      return true;
    } catch (Declined notPrintable) {
      return false;
    }
  }

  /** A block for each such call. */
  static Map<Span, String> bodies(CandidateLoop candidate, Footprint footprint) {
    Map<Span, String> bodies = new HashMap<>();
    for (Trace.Access access : footprint.accesses()) {
      if (access.call().filter(each -> !each.namedIn().isEmpty()).isPresent()) {
        List<Stmt> here =
            candidate
                .loop()
                .parts()
                .filter(each -> each.span().start() == access.span().start())
                .toList();
        if (!(here.size() == 1
            && here.get(0) instanceof Stmt.Evaluate e
            && e.expr() instanceof CExpr.Call call
            && candidate.function().routine().unit().endsPlainly(e)
            && call.children().stream().allMatch(CExpr::isPure))) {
          throw new Declined("the call is no statement of its own");
        }
        bodies.put(access.span(), body(candidate, call));
      }
    }
    return bodies;
  }

  private static String body(CandidateLoop candidate, CExpr.Call call) {
    Procedure callee =
        candidate
            .analysis
            .program()
            .callee(candidate.function().routine(), call.function())
            .orElseThrow()
            .procedure();
    Set<Variable> own = Sets.union(callee.body().declared(), Set.copyOf(callee.parameters()));
    if (callee
            .body()
            .parts()
            .anyMatch(
                each -> each instanceof Stmt.Jump jump && jump.keyword() == Stmt.Keyword.RETURN)
        || callee.body().allExpressions().anyMatch(each -> each instanceof CExpr.Call)) {
      throw new Declined("it returns or calls");
    }
    CodePrinter printer =
        new CodePrinter() {
          @Override
          protected String name(Variable variable) {
            if (!own.contains(variable)
                && !(candidate.names(variable) && candidate.function().routine().sees(variable))) {
              throw new Declined(variable.name() + " may not be in scope");
            }
            return own.contains(variable) ? "dxt_" + variable.name() : variable.name();
          }
        };
    Listing code = new Listing(0);
    code.open("");
    code.line("/* " + callee.name() + ", on this thread's copies */");
    Streams.forEachPair(
        callee.parameters().stream(),
        call.children().stream(),
        (parameter, argument) -> {
          if (callee.body().allExpressions().anyMatch(new CExpr.Use(parameter)::equals)) {
            code.line(
                printer.declaration(parameter) + " = " + new CodePrinter().of(argument) + ";");
          }
        });
    callee.body().children().forEach(each -> printer.print(each, code));
    code.close();
    return code.toString().stripTrailing();
  }
}
