package org.dxter.internal.core.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * The graphs that wait to be explored, least bound first. Of those with the same dominance key only
 * the cheapest so far is, so the choices for updates that no longer matter add and do not multiply.
 */
final class Frontier {
  private record DominanceKey(int phase, List<Object> details) {}

  private final Queue<State> open =
      new PriorityQueue<>(Comparator.comparingDouble(State::bound).thenComparing(State::choices));
  private final Map<DominanceKey, State> leaders = new HashMap<>();
  private final List<State> setAside = new ArrayList<>();
  private boolean trusting = true;

  boolean isEmpty() {
    return open.isEmpty();
  }

  State remove() {
    return open.remove();
  }

  void add(State state) {
    open.add(state);
  }

  void add(State state, Optional<List<Object>> details) {
    if (trusting && details.isPresent()) {
      DominanceKey dominanceKey = new DominanceKey(state.phase(), details.get());
      State leader = leaders.get(dominanceKey);
      if (leader != null
          && !State.beats(state.bound(), state.choices(), leader.bound(), leader.choices())) {
        setAside.add(state);
        return;
      }
      leaders.put(dominanceKey, state);
      if (leader != null && open.removeIf(each -> each.choices().equals(leader.choices()))) {
        setAside.add(leader);
      }
    }
    open.add(state);
  }

  /**
   * A leader may fail for a reason that its dominance key does not show, and then the others count.
   */
  void distrustDominance() {
    trusting = false;
    open.addAll(setAside);
    setAside.clear();
  }
}
