package org.dxter.internal.c.flow;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/** One element of a location. */
public record Address(Location location, List<Poly> subscripts) {
  public static Address of(Variable variable) {
    return new Address(
        new Location(new Location.Named(variable), List.of(), variable.type()), List.of());
  }

  public Stream<Poly> operands() {
    return Stream.concat(
        subscripts.stream(),
        location.root() instanceof Location.Behind behind
            ? Stream.of(behind.pointer().poly())
            : Stream.empty());
  }

  /**
   * If this is in a row that an array of pointers leads to, as an element of an array of arrays.
   */
  public Address throughRows(Symbols symbols) {
    if (location.root() instanceof Location.Behind behind
        && !symbols.isDetermined(behind.pointer())
        && symbols.meaning(behind.pointer()) instanceof Symbol.Load load) {
      return load.address().throughRows(symbols).then(this);
    }
    return this;
  }

  /** Goes on as another address does from its root. */
  Address then(Address rest) {
    return new Address(
        location.then(rest.location.path(), rest.location.type()),
        Stream.concat(subscripts.stream(), rest.subscripts.stream()).toList());
  }

  Address shifted(List<Poly> offsets) {
    return new Address(
        location, Streams.zip(subscripts.stream(), offsets.stream(), Poly::plus).toList());
  }

  Address element(Poly index, CType type) {
    return new Address(
        location.then(List.of(Location.SUBSCRIPT), type),
        Stream.concat(subscripts.stream(), Stream.of(index)).toList());
  }

  Address field(String name, CType type) {
    return new Address(location.then(List.of(new Location.Field(name)), type), subscripts);
  }

  /** Goes on as an address behind a pointer to this one does, unless that steps off a scalar. */
  Optional<Address> followedBy(Address rest) {
    List<Poly> all = new ArrayList<>(subscripts);
    Poly shift = rest.subscripts.get(0);
    if (Location.SUBSCRIPT.equals(Iterables.getLast(location.path(), null))) {
      all.add(all.remove(all.size() - 1).plus(shift));
    } else if (!shift.equals(Poly.ZERO)) {
      return Optional.empty();
    }
    all.addAll(rest.subscripts.subList(1, rest.subscripts.size()));
    List<Location.Step> steps = rest.location.path();
    return Optional.of(
        new Address(location.then(steps.subList(1, steps.size()), rest.location.type()), all));
  }
}
