package org.dxter.internal.c.parallel;

import com.google.common.collect.Range;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;

/** Lets threads accumulate into one location, where the rest of their work pays for that. */
final class Atomics {
  /** The operations of an iteration that make up for one atomic update. */
  private static final double ATOMIC_COST = 60;

  private Atomics() {}

  static Optional<Sharing> of(CandidateLoop candidate, Footprint footprint) {
    List<Span> spans = footprint.accesses().stream().map(Trace.Access::span).distinct().toList();
    boolean plain =
        candidate
                .statements(footprint)
                .filter(all -> all.stream().allMatch(each -> isAtomic(candidate, each)))
                .isPresent()
            && footprint.update().filter(accumulation -> !accumulation.isExtremum()).isPresent()
            && !footprint.location().type().isComplex()
            && footprint.accesses().size() == 2 * spans.size();
    boolean once =
        candidate
            .iteration()
            .trace()
            .all(Trace.Repeat.class)
            .noneMatch(inner -> spans.stream().anyMatch(inner.span()::contains));
    boolean pays =
        candidate
                .iteration()
                .count()
                .extreme(atom -> Range.singleton(CandidateLoop.SOME_ITERATIONS), true)
            >= ATOMIC_COST * spans.size();
    return Optional.<Sharing>of(new Sharing.Atomic(spans)).filter(each -> plain && once && pays);
  }

  private static boolean isAtomic(CandidateLoop candidate, Stmt statement) {
    String text =
        candidate
            .function()
            .routine()
            .unit()
            .text()
            .substring(statement.span().start(), statement.span().end());
    return text.replaceAll("\\s", "").matches("[^=]*(\\+\\+|--|[-+*&|^]=).*|([^=]*)=\\2[-+*&|^].*")
        && statement instanceof Stmt.Evaluate e
        && e.expr() instanceof CExpr.Assign assignment
        && assignment.value() instanceof CExpr.Binary value
        && value.left().equals(assignment.target());
  }
}
