package org.dxter.internal.c.parallel;

import com.google.common.collect.Range;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Term;

/** Lets threads accumulate into one location, where the rest of their work pays for that. */
final class Atomics {
  /** The operations of an iteration that make up for one atomic update. */
  private static final double ATOMIC_COST = 60;

  private Atomics() {}

  static Optional<Sharing> of(Site site, Footprint footprint) {
    List<Span> spans = footprint.accesses().stream().map(Trace.Access::span).distinct().toList();
    boolean plain =
        site.statements(footprint)
                .filter(all -> all.stream().allMatch(each -> isAtomic(site, each)))
                .isPresent()
            && footprint.update().filter(fold -> !fold.isExtremum()).isPresent()
            && footprint.accesses().size() == 2 * spans.size();
    boolean once =
        site.iteration()
            .trace()
            .all(Trace.Repeat.class)
            .noneMatch(inner -> spans.stream().anyMatch(inner.span()::contains));
    boolean pays =
        site.iteration().count().extreme(atom -> Range.singleton(Site.SOME_ITERATIONS), true)
            >= ATOMIC_COST * spans.size();
    return Optional.<Sharing>of(new Sharing.Atomic(spans)).filter(each -> plain && once && pays);
  }

  private static boolean isAtomic(Site site, Stmt statement) {
    String text =
        site.function()
            .routine()
            .unit()
            .text()
            .substring(statement.span().start(), statement.span().end());
    return text.replaceAll("\\s", "").matches("[^=]*(\\+\\+|--|[-+*&|^]=).*|([^=]*)=\\2[-+*&|^].*")
        && statement instanceof Stmt.Evaluate e
        && e.term() instanceof Term.Assign assignment
        && assignment.value() instanceof Term.Binary value
        && value.left().equals(assignment.target());
  }
}
