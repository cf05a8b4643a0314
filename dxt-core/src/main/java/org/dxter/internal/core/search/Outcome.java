package org.dxter.internal.core.search;

import java.util.Optional;
import org.dxter.internal.core.rules.Derived;

/**
 * What came of a problem.
 *
 * @param candidate the graph that won, before its loops got their bodies
 * @param obstacle why the first candidate that failed did
 */
record Outcome(Optional<Solution> best, Optional<Derived> candidate, Optional<String> obstacle) {
  static final Outcome UNSOLVED = failure(Optional.empty());

  static Outcome failure(Optional<String> obstacle) {
    return new Outcome(Optional.empty(), Optional.empty(), obstacle);
  }

  double cost() {
    return best.map(Solution::cost).orElse(Double.POSITIVE_INFINITY);
  }
}
