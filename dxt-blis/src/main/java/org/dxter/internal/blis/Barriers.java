package org.dxter.internal.blis;

import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;

/**
 * Where the threads that run a graph together must wait for each other: before a step that touches
 * what an earlier one wrote, or writes what an earlier one touched. The blocks of one iteration are
 * disjoint, so storage tells what conflicts.
 *
 * @param before the steps that a barrier precedes
 * @param atEnd whether threads may still be at work when the first of them is through
 */
record Barriers(Set<Node> before, boolean atEnd) {
  static Barriers of(Graph graph) {
    Set<Node> before = new HashSet<>();
    Set<Node> touched = new HashSet<>();
    Set<Node> written = new HashSet<>();
    for (Node step : Schedule.of(graph)) {
      Set<Node> writes = homes(step instanceof Call call ? call.results() : step.overwritten());
      Set<Node> touches = Sets.union(writes, homes(step.inputs()));
      if (!Collections.disjoint(touches, written) || !Collections.disjoint(writes, touched)) {
        before.add(step);
        touched.clear();
        written.clear();
      }
      // Each iteration of a loop that all threads run ends in a barrier, so it leaves nothing open.
      if (!(step instanceof Loop loop) || loop.header().mode().isPresent()) {
        touched.addAll(touches);
        written.addAll(writes);
      }
    }
    return new Barriers(before, !touched.isEmpty());
  }

  private static Set<Node> homes(List<Node> values) {
    return values.stream().map(Node::home).collect(Collectors.toSet());
  }
}
