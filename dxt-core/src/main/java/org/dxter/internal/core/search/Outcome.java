package org.dxter.internal.core.search;

import java.util.Optional;

/**
 * What came of a problem.
 *
 * @param obstacle why the first candidate that failed did
 */
record Outcome(Optional<Solution> best, Optional<String> obstacle) {
  static final Outcome UNSOLVED = new Outcome(Optional.empty(), Optional.empty());

  double cost() {
    return best.map(Solution::cost).orElse(Double.POSITIVE_INFINITY);
  }
}
