package org.dxter.internal.c.flow;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;

/** Restates what is known of a statement in terms of an earlier memory, or another iteration. */
public final class Rewriting {
  private final Symbols symbols;
  private final Function<Address, Poly> loads;
  private final Function<Symbol.Unknown, Poly> unknowns;
  private final Map<Atom, Poly> known = new HashMap<>();

  Rewriting(
      Symbols symbols, Function<Address, Poly> loads, Function<Symbol.Unknown, Poly> unknowns) {
    this.symbols = symbols;
    this.loads = loads;
    this.unknowns = unknowns;
  }

  /** For what runs after the store has come about. */
  public static Rewriting after(Symbols symbols, Store store) {
    return until(symbols, store.copy());
  }

  /** The same without a copy, so it only serves until the store changes. */
  static Rewriting until(Symbols symbols, Store store) {
    return new Rewriting(symbols, address -> store.load(address, List.of()), symbols::of);
  }

  /** Only replaces some atoms, also within others. */
  public static Rewriting of(Symbols symbols, Map<Atom, Poly> values) {
    Rewriting rewriting =
        new Rewriting(symbols, address -> symbols.of(new Symbol.Load(address)), symbols::of);
    rewriting.known.putAll(values);
    return rewriting;
  }

  /** Says what stands for an atom. */
  Rewriting with(Poly atom, Poly value) {
    known.put(Symbols.only(atom), value);
    return this;
  }

  public Poly poly(Poly value) {
    try {
      return value.atoms().allMatch(atom -> atom(atom).equals(atom.poly()))
          ? value
          : value.map(this::atom);
    } catch (Declined tooLarge) {
      return symbols.unknown(Optional.empty(), value.atoms().map(this::atom).toList());
    }
  }

  private List<Poly> polys(List<Poly> values) {
    return values.stream().map(this::poly).toList();
  }

  public Poly atom(Atom atom) {
    Poly value = known.get(atom);
    if (value == null) {
      value = rewrite(atom);
      known.put(atom, value);
    }
    return value;
  }

  private Poly rewrite(Atom atom) {
    Symbol symbol = symbols.meaning(atom);
    if (symbol instanceof Symbol.Load e) {
      return loads.apply(address(e.address()));
    } else if (symbol instanceof Symbol.AddressOf e) {
      return symbols.of(new Symbol.AddressOf(address(e.address())));
    } else if (symbol instanceof Symbol.View e) {
      return new Views(symbols).of(poly(e.pointer()), e.type(), polys(e.lengths()));
    } else if (symbol instanceof Symbol.Distance e) {
      return new Views(symbols).distance(poly(e.to()), poly(e.from()));
    } else if (symbol instanceof Symbol.Flat e) {
      return new Views(symbols).flat(address(e.first()));
    } else if (symbol instanceof Symbol.Unknown e && e.id() >= 0) {
      return unknowns.apply(new Symbol.Unknown(e.id(), e.holder(), polys(e.iterations())));
    } else if (symbol instanceof Symbol.Quotient e) {
      return symbols.quotient(poly(e.dividend()), e.divisor());
    } else if (symbol instanceof Symbol.Choice e) {
      return symbols.choice(condition(e.test()), poly(e.then()), poly(e.otherwise()));
    }
    return symbol instanceof Symbol.Pure e
        ? symbols.pure(e.operator(), polys(e.arguments()))
        : atom.poly();
  }

  public Condition condition(Condition condition) {
    return condition.map(this::poly);
  }

  public Address address(Address address) {
    Address moved = new Address(address.location(), polys(address.subscripts()));
    return address.location().root() instanceof Location.Behind behind
            && !moved.subscripts().isEmpty()
        ? symbols.follow(atom(behind.pointer()), moved)
        : moved;
  }

  Location location(Location location) {
    int subscripts = Collections.frequency(location.path(), Location.SUBSCRIPT);
    if (location.root() instanceof Location.Behind behind && subscripts > 0) {
      Address start = symbols.target(atom(behind.pointer()), location.type());
      // A store that steps off a scalar is not defined, so any subscripts will do.
      Location found =
          new Views(symbols)
              .resolved(
                  start
                      .followedBy(new Address(location, Collections.nCopies(subscripts, Poly.ZERO)))
                      .orElseThrow())
              .location();
      return found.root() instanceof Location.Behind other && !symbols.isDetermined(other.pointer())
          ? symbols.anywhere(other.pointer(), location.type())
          : found;
    }
    return location;
  }

  public Trace trace(Trace trace) {
    if (trace instanceof Trace.Access e) {
      Optional<Trace.Passage> call =
          e.call()
              .map(
                  each ->
                      new Trace.Passage(
                          each.footprint(),
                          ImmutableMap.copyOf(Maps.transformValues(each.values(), this::poly)),
                          each.coordinates(),
                          each.namedIn()));
      return e.address().operands().findAny().isEmpty() && call.isEmpty()
          ? e
          : new Trace.Access(address(e.address()), e.mode(), e.update(), e.span(), call);
    } else if (trace instanceof Trace.Call e) {
      return new Trace.Call(
          e.callee(), ImmutableMap.copyOf(Maps.transformValues(e.arguments(), this::poly)));
    } else if (trace instanceof Trace.Unwrapped e) {
      return new Trace.Unwrapped(poly(e.value()), e.type(), e.use(), e.line());
    } else if (trace instanceof Trace.Branch e) {
      return new Trace.Branch(condition(e.test()), trace(e.then()), trace(e.otherwise()));
    } else if (trace instanceof Trace.Repeat e) {
      return new Trace.Repeat(
          e.span(), e.counter(), condition(e.domain()), e.whole(), trace(e.body()));
    }
    return trace instanceof Trace.Sequence
        ? Trace.of(trace.children().stream().map(this::trace).toList())
        : trace;
  }

  Count count(Count count) {
    return count.map(this::poly, symbols);
  }
}
