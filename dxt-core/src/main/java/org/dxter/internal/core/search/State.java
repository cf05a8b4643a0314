package org.dxter.internal.core.search;

import java.util.Optional;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Rule;

/**
 * A graph in a phase.
 *
 * @param choices a character for each alternative taken; of equal costs, the least string wins
 * @param pending a rewrite still to be made. Most are ruled out before they are worth the trouble
 */
record State(
    Derived derived, int phase, double bound, String choices, Optional<Rule.Match> pending) {
  /** Differences below this are rounding. */
  static final double TIE = 1e-9;

  State(Derived derived, int phase, double bound, String choices) {
    this(derived, phase, bound, choices, Optional.empty());
  }

  static boolean beats(double cost, String choices, double rivalCost, String rivalChoices) {
    return cost < rivalCost * (choices.compareTo(rivalChoices) < 0 ? 1 + TIE : 1 - TIE);
  }

  Graph graph() {
    return derived.graph();
  }
}
