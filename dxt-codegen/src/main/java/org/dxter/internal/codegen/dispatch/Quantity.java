package org.dxter.internal.codegen.dispatch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a routine may ask of a call: a variable, or its ratio to another. A variable is a size of
 * the seed or a parameter of the machine.
 *
 * @param edges the values that it may be compared with, in rising order. Each ends a class
 */
public record Quantity(Variable variable, Optional<Variable> unit, List<Double> edges) {
  /** A user's size may have a parameter's name. */
  public record Variable(String name, boolean isSize) {
    public static Variable size(String name) {
      return new Variable(name, true);
    }

    public static Variable parameter(String name) {
      return new Variable(name, false);
    }

    /** Its name in printed code, where {@code complex} may be a macro. */
    String label() {
      return name.equals("complex") ? "is_complex" : name;
    }
  }

  public static Quantity of(Variable variable, List<Double> edges) {
    return new Quantity(variable, Optional.empty(), edges);
  }

  public static Quantity ratio(Variable variable, Variable unit, List<Double> edges) {
    return new Quantity(variable, Optional.of(unit), edges);
  }

  /** The position of a call's class. */
  int classOf(Map<Variable, Double> call) {
    double scale = unit.map(call::get).orElse(1.0);
    double value = requireNonNull(call.get(variable));
    int position = 0;
    while (position < edges.size() && value > edges.get(position) * scale) {
      position++;
    }
    return position;
  }

  /** All the values in the class of this one. */
  public Range<Double> around(double value) {
    Range<Double> range = Range.all();
    for (double edge : edges) {
      range = range.intersection(value <= edge ? Range.atMost(edge) : Range.greaterThan(edge));
    }
    return range;
  }
}
