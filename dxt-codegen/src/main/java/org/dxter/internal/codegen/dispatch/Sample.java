package org.dxter.internal.codegen.dispatch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.Map;
import org.dxter.internal.codegen.dispatch.Quantity.Variable;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Costs;

/** A call that stands for those like it: the values of its variables, and the costs there. */
public record Sample(Map<Variable, Double> values, Costs costs) {
  /** A machine that calls may run on. It remembers its formulas, so samples should share it. */
  public record Machine(Map<String, Double> parameters, Typing typing) {
    public static Machine of(KnowledgeBase knowledge, Map<String, Double> parameters) {
      return new Machine(parameters, knowledge.typing().repriced(parameters));
    }

    public double parameter(Variable variable) {
      return requireNonNull(parameters.get(variable.name()));
    }

    public Sample at(Map<String, Long> sizes) {
      Map<Variable, Double> values = new HashMap<>();
      sizes.forEach((name, size) -> values.put(Variable.size(name), (double) size));
      parameters.forEach((name, value) -> values.put(Variable.parameter(name), value));
      return new Sample(
          values, Costs.outermost(typing, Maps.transformValues(sizes, Long::doubleValue)));
    }
  }
}
