package org.dxter.internal.c.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/** Follows pointers through casts, and through {@code void *}, to the elements that they reach. */
record Views(Symbols symbols) {
  /** A pointer as one to elements of some type, or to arrays of them with these lengths. */
  Poly of(Poly pointer, CType type, List<Poly> lengths) {
    Poly plain = retyped(pointer, type);
    return lengths.isEmpty() || symbols.meaning(Symbols.only(plain)) instanceof Symbol.Unknown
        ? plain
        : symbols.of(new Symbol.View(plain, type, lengths));
  }

  private Poly retyped(Poly pointer, CType type) {
    Symbol symbol =
        symbols.meaning(Symbols.only(pointer.isConstant() ? symbols.unknown() : pointer));
    if (symbol instanceof Symbol.View view) {
      return retyped(view.pointer(), type);
    }
    Optional<Location> place =
        symbol instanceof Symbol.AddressOf e
            ? Optional.of(e.address().location())
            : symbol instanceof Symbol.Flat e
                ? Optional.of(e.first().location())
                : Optional.empty();
    CType given =
        symbol instanceof Symbol.Load e
            ? e.address().location().type().element()
            : place.map(Location::type).orElse(CType.Other.UNKNOWN);
    if (given.equals(type) && !type.equals(CType.Other.UNKNOWN)) {
      return pointer;
    }
    if (given.parts().contains(type)
        && symbol instanceof Symbol.AddressOf e
        && e.address().location().path().equals(List.of(Location.SUBSCRIPT))) {
      // An array of complex numbers, or of points, is also one of their parts.
      Map.Entry<Poly, Poly> start = apart(pointer);
      Poly view = symbols.of(new Symbol.View(start.getKey(), type, List.of()));
      return symbols.of(
          new Symbol.AddressOf(
              symbols.element(view, start.getValue().times(given.parts().size()), type)));
    } else if (given.parts().contains(type) && symbol instanceof Symbol.Load) {
      return symbols.of(new Symbol.View(pointer, type, List.of()));
    }
    // Programs that read one type as another count on seeing its stores, whatever C says.
    return (isRaw(given) || isRaw(type))
            && !pointer.isConstant()
            && place.flatMap(Location::variable).isEmpty()
        ? symbols.of(new Symbol.View(pointer, type, List.of()))
        : symbols.unknown(Optional.empty(), pointer.isConstant() ? List.of() : List.of(pointer));
  }

  private static boolean isRaw(CType type) {
    return type.equals(CType.Other.VOID)
        || (type instanceof CType.Integral integer && integer.bytes() == 1);
  }

  /** The difference of two pointers, which is linear in what has been added to each. */
  Poly distance(Poly to, Poly from) {
    // One variable stands for all the blocks that are allocated.
    if (Stream.of(to, from)
        .anyMatch(
            each ->
                each.isConstant()
                    || symbols
                        .target(each, CType.Other.VOID)
                        .location()
                        .variable()
                        .filter(Library::isAllocated)
                        .isPresent())) {
      return symbols.unknown();
    }
    Map.Entry<Poly, Poly> end = apart(to);
    Map.Entry<Poly, Poly> start = apart(from);
    return end.getValue()
        .minus(start.getValue())
        .plus(
            end.getKey().equals(start.getKey())
                ? Poly.ZERO
                : symbols.of(new Symbol.Distance(end.getKey(), start.getKey())));
  }

  /** A pointer as another and a number of elements. */
  private Map.Entry<Poly, Poly> apart(Poly pointer) {
    if (symbols.meaning(Symbols.only(pointer)) instanceof Symbol.AddressOf e
        && e.address().location().path().equals(List.of(Location.SUBSCRIPT))) {
      Location location = e.address().location();
      Poly start =
          location.root() instanceof Location.Behind behind
              ? behind.pointer().poly()
              : symbols.of(new Symbol.AddressOf(new Address(location, List.of(Poly.ZERO))));
      return Map.entry(start, e.address().subscripts().get(0));
    }
    return Map.entry(pointer, Poly.ZERO);
  }

  Poly flat(Address first) {
    List<Location.Step> path = first.location().path();
    boolean nested = path.size() > 1 && path.get(path.size() - 2).equals(Location.SUBSCRIPT);
    return symbols.of(nested ? new Symbol.Flat(first) : new Symbol.AddressOf(first));
  }

  /** With the subscripts of a view's arrays as one, once they are all there. */
  Address resolved(Address address) {
    Location location = address.location();
    if (!(location.root() instanceof Location.Behind behind
            && symbols.meaning(behind.pointer()) instanceof Symbol.View view)
        || view.lengths().isEmpty()
        || address.subscripts().size() <= view.lengths().size()) {
      return address;
    }
    int rank = view.lengths().size() + 1;
    List<Poly> subscripts =
        new ArrayList<>(address.subscripts().subList(rank, address.subscripts().size()));
    subscripts.add(0, linear(address.subscripts(), view.lengths()));
    List<Location.Step> path = location.path().subList(rank - 1, location.path().size());
    return symbols.follow(
        view.pointer(), new Address(new Location(behind, path, location.type()), subscripts));
  }

  /** The number of an element among arrays with these lengths. Missing subscripts are zero. */
  static Poly linear(List<Poly> subscripts, List<Poly> lengths) {
    Poly offset = subscripts.get(0);
    for (int i = 0; i < lengths.size(); i++) {
      offset =
          offset
              .times(lengths.get(i))
              .plus(i + 1 < subscripts.size() ? subscripts.get(i + 1) : Poly.ZERO);
    }
    return offset;
  }
}
