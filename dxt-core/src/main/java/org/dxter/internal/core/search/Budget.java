package org.dxter.internal.core.search;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.math.LongMath;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.syntax.Diagnostic;

/** Counts a search's work, so that rules which never end are refused soon, and by name. */
final class Budget {
  static final int MAX_NODES = 1_000;
  static final int MAX_DEPTH = 64;

  /** There are no steps left. */
  static final class Exhausted extends Diagnostic {
    private static final long serialVersionUID = 1L;

    Exhausted(String message) {
      super(message);
    }

    @Override
    protected Diagnostic saying(String message) {
      return new Exhausted(message);
    }
  }

  private final Search.Limits limits;
  private final Multiset<Rule> fired = ConcurrentHashMultiset.create();
  private final AtomicLong spent = new AtomicLong();

  Budget(Search.Limits limits) {
    this.limits = limits;
  }

  /** Makes room for so many further searches. */
  void renew(int searches) {
    spent.set(-LongMath.saturatedMultiply(searches, limits.budget()));
  }

  Set<String> fired() {
    return fired.elementSet().stream().map(Rule::name).collect(Collectors.toSet());
  }

  void fired(Rule rule) {
    fired.add(rule);
  }

  /** One unit is a node visited. Work that turns out to repeat another thread's is given back. */
  void spend(long work) {
    if (limits.cancelled().getAsBoolean()) {
      throw new CancellationException("the search was cancelled");
    } else if (spent.addAndGet(work) > limits.budget()) {
      throw new Exhausted(
          exceeded(
              "used up its budget of " + limits.budget() + " steps",
              ". If the seed is just large, raise --budget, or try --locally-best 2 or --without"
                  + " fuse"));
    }
  }

  void requireDepth(int depth) {
    require(depth <= MAX_DEPTH, "nested past " + MAX_DEPTH + " levels");
  }

  void require(boolean withinLimit, String otherwise) {
    if (!withinLimit) {
      throw new Diagnostic(exceeded(otherwise, ""));
    }
  }

  private String exceeded(String what, String mend) {
    return "the search "
        + what
        + ". If these rules loop for ever, give them a condition or a lower layer"
        + mend
        + ":"
        + Multisets.copyHighestCountFirst(fired).entrySet().stream()
            .limit(3)
            .map(entry -> "\n  " + entry.getElement() + " fired " + entry.getCount() + " times")
            .collect(joining());
  }
}
