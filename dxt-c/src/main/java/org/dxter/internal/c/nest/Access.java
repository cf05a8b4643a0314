package org.dxter.internal.c.nest;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.UnaryOperator;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/** An element of an array, by coordinates that are affine in the counters. */
public record Access(Storage storage, List<Poly> coordinates) {
  public Access map(UnaryOperator<Poly> change) {
    return new Access(storage, coordinates.stream().map(change).toList());
  }

  /** The counters that move it, in the order of its coordinates. */
  public List<Atom> counters() {
    return coordinates.stream().flatMap(each -> each.counters().stream()).distinct().toList();
  }

  /** How many elements one step of a counter moves it. */
  public Poly step(Atom counter) {
    return Poly.sum(
        Streams.zip(
            storage.strides().stream(),
            coordinates.stream(),
            (stride, at) -> stride.times(at.coefficient(counter))));
  }

  /** Whether each coordinate rises with one counter, or stays. */
  public boolean isRegular() {
    return coordinates.stream()
        .allMatch(
            each ->
                each.counters().size() <= 1
                    && each.counters().stream().allMatch(c -> each.coefficient(c) > 0));
  }

  /** In C. */
  public String element() {
    return storage.element(coordinates);
  }

  public String address() {
    return "&" + element();
  }
}
