package org.dxter.internal.core.rules;

import java.util.List;
import java.util.Set;
import org.dxter.internal.core.graph.Call;

/**
 * A stage of the search. Its rules run until they find nothing new, its planners finish each graph,
 * and graphs that still have an interface at a culled layer are dropped.
 */
public record Phase(String name, List<Rule> rules, List<String> planners, Set<String> culls) {
  public boolean culls(Call call) {
    return call.isInterface() && culls.contains(call.layer());
  }
}
