package org.dxter.internal.codegen.dispatch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import java.util.List;
import java.util.Map;

/**
 * What a routine may ask of a call: a size of the seed, or a parameter of the machine.
 *
 * @param edges the values that it may be compared with, in rising order. Each ends a class
 */
public record Quantity(Variable variable, List<Double> edges) {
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

  /** The position of a call's class. */
  int classOf(Map<Variable, Double> call) {
    double value = requireNonNull(call.get(variable));
    int position = 0;
    while (position < edges.size() && value > edges.get(position)) {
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
