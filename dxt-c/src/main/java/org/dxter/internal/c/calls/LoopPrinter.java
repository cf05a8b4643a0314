package org.dxter.internal.c.calls;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Axis;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/** Prints the steps of a nest that stay loops. */
public final class LoopPrinter {
  private LoopPrinter() {}

  static void print(List<Assignment> steps, Listing out) {
    List<Axis> open = new ArrayList<>();
    for (Assignment step : steps) {
      List<Axis> loops = step.domain().loops();
      while (open.size() > loops.size() || !loops.subList(0, open.size()).equals(open)) {
        open.remove(open.size() - 1);
        out.close();
      }
      for (Axis loop : loops.subList(open.size(), loops.size())) {
        open.add(loop);
        out.open(header(loop));
      }
      String test =
          step.domain().conditions().stream()
              .map(LoopPrinter::notNegative)
              .collect(joining(" && "));
      boolean wraps = step.value().parts().anyMatch(part -> part.type().isUnsigned());
      out.line(
          (test.isEmpty() ? "" : "if (" + test + ") ")
              + step.target()
              + " = "
              + (wraps ? typed(step.value()) : step.value())
              + ";");
    }
    open.forEach(loop -> out.close());
  }

  public static String header(Axis loop) {
    String counter = loop.counter().text();
    Range range = loop.range();
    return loop.descending()
        ? "for (long %s = %s; %s >= %s; %s--)"
            .formatted(counter, range.high(), counter, range.low(), counter)
        : "for (long %s = %s; %s < %s; %s++)"
            .formatted(counter, range.low(), counter, range.high().plus(1), counter);
  }

  /** A counter is a long, which would change how unsigned arithmetic wraps. */
  private static CExpr typed(CExpr term) {
    if (term instanceof CExpr.Use use && use.variable().kind() == Variable.Kind.COUNTER) {
      return new CExpr.Cast(use.type(), use);
    }
    return term.map(LoopPrinter::typed);
  }

  /** The test that a value is not negative, with no minus sign in it. */
  public static String notNegative(Poly value) {
    Optional<Atom> test =
        value.atoms().filter(each -> each.type().equals(CType.Integral.BOOLEAN)).findAny();
    if (test.isPresent()) {
      return test.get().text();
    }
    Poly positive = value.filter(atoms -> value.terms().getOrDefault(atoms, 0L) > 0);
    return positive + " >= " + positive.minus(value);
  }
}
