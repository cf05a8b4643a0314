package org.dxter.internal.c.flow;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/** Memory after some statements, in terms of memory before them. It changes as more are run. */
public final class Store {
  /** How much has changed that is not listed. */
  enum Havoc {
    NONE,
    /** All that other functions can reach. */
    SHARED,
    ALL
  }

  private final Analysis analysis;
  private final Premises premises;
  private final Map<Variable, Poly> values = new LinkedHashMap<>();
  private final Set<Location> written = new LinkedHashSet<>();

  /** Those written that are no whole variable. Only they can overlap another variable. */
  private final Set<Location> parts = new HashSet<>();

  private Havoc havoc = Havoc.NONE;

  Store(Analysis analysis, Premises premises) {
    this.analysis = analysis;
    this.premises = premises;
  }

  Store copy() {
    Store copy = new Store(analysis, premises);
    copy.values.putAll(values);
    copy.written.addAll(written);
    copy.parts.addAll(parts);
    copy.havoc = havoc;
    return copy;
  }

  /** Those of the integers and pointers that have been given one. */
  public Map<Variable, Poly> values() {
    return Collections.unmodifiableMap(values);
  }

  public Set<Location> written() {
    return Collections.unmodifiableSet(written);
  }

  /** What can be taken for granted before the next statement. */
  Premises known() {
    Map<Variable, Poly> constants = new LinkedHashMap<>(premises.constants());
    constants.keySet().removeIf(each -> touches(Address.of(each).location()));
    constants.putAll(
        Maps.filterEntries(
            values,
            each ->
                each.getValue().isConstant() && each.getKey().type() instanceof CType.Integral));
    return new Premises(constants, premises.descriptorsStay());
  }

  boolean isUntouched() {
    return written.isEmpty() && havoc == Havoc.NONE;
  }

  Havoc havoc() {
    return havoc;
  }

  /** Whether a location may have changed. */
  public boolean touches(Location location) {
    return reaches(havoc, location)
        || written.contains(location)
        || location.variable().filter(Library::isAllocated).isPresent()
        || (location.whole().isPresent() ? parts : written)
            .stream().anyMatch(each -> changes(each, location));
  }

  private boolean changes(Location stored, Location location) {
    boolean apart =
        premises.descriptorsStay()
            && Premises.isDescriptor(location)
            && !stored.root().equals(location.root());
    return !apart && analysis.mayOverlap(stored, location);
  }

  private boolean reaches(Havoc extent, Location location) {
    return extent == Havoc.ALL
        || (extent == Havoc.SHARED
            && location
                .variable()
                .map(
                    each ->
                        each.kind() == Variable.Kind.STATIC || analysis.aliases().isExposed(each))
                .orElse(true));
  }

  /**
   * The value at an address. If it is not known, it may differ among the given iterations, and with
   * the address.
   */
  Poly load(Address address, List<Poly> iterations) {
    Optional<Variable> variable = address.location().whole();
    return variable
        .map(values::get)
        .orElseGet(
            () ->
                touches(address.location())
                    ? unknown(address, iterations)
                    : variable
                        .map(premises.constants()::get)
                        .orElseGet(() -> analysis.symbols().of(new Symbol.Load(address))));
  }

  private Poly unknown(Address address, List<Poly> iterations) {
    Location location = address.location();
    Poly value =
        analysis
            .symbols()
            .unknown(
                location.whole(), Stream.concat(iterations.stream(), address.operands()).toList());
    // A byte still bounds the table that it indexes.
    return location.whole().isEmpty() && location.type().equals(new CType.Integral(1, true))
        ? analysis.symbols().pure("&", value, Poly.of(255))
        : value;
  }

  Poly load(Variable variable) {
    return load(Address.of(variable), List.of());
  }

  private void write(Location location) {
    written.add(location);
    if (location.whole().isEmpty()) {
      parts.add(location);
    }
  }

  void clobber(Location location) {
    write(location);
    if (location.root() instanceof Location.Named named) {
      values.remove(named.variable());
    } else {
      values.keySet().removeIf(each -> analysis.mayOverlap(location, Address.of(each).location()));
    }
  }

  void clobber(Havoc extent) {
    havoc = Comparators.max(havoc, extent);
    if (extent != Havoc.NONE) {
      values.keySet().removeIf(each -> reaches(extent, Address.of(each).location()));
    }
  }

  void set(Variable variable, Poly value) {
    write(Address.of(variable).location());
    values.put(variable, value);
  }

  /** Takes on the changes of the next statement. */
  void apply(Store next, Rewriting rewriting) {
    apply(next, next.havoc, rewriting, variable -> true);
  }

  /** Takes on those changes of a function that outlive it. */
  void applyCall(Store body, Rewriting rewriting) {
    apply(
        body,
        Comparators.min(body.havoc, Havoc.SHARED),
        rewriting,
        variable -> variable.kind() == Variable.Kind.STATIC);
  }

  /** The rewriting may read this store, so all is restated before anything changes. */
  private void apply(Store next, Havoc extent, Rewriting rewriting, Predicate<Variable> wanted) {
    List<Location> changed =
        next.written.stream()
            .filter(each -> each.variable().map(wanted::test).orElse(true))
            .map(rewriting::location)
            .toList();
    Map<Variable, Poly> given =
        ImmutableMap.copyOf(
            Maps.transformValues(Maps.filterKeys(next.values, wanted::test), rewriting::poly));
    clobber(extent);
    changed.forEach(this::clobber);
    given.forEach(this::set);
  }

  /** The store after one of two ways. */
  static Store either(Condition test, Store then, Store otherwise) {
    Symbols symbols = then.analysis.symbols();
    Store merged = new Store(then.analysis, then.premises);
    merged.havoc = Comparators.max(then.havoc, otherwise.havoc);
    Sets.union(then.written, otherwise.written).forEach(merged::write);
    for (Variable each : Sets.union(then.values.keySet(), otherwise.values.keySet())) {
      Poly first = then.load(each);
      Poly second = otherwise.load(each);
      merged.values.put(
          each,
          first.equals(second) || each.type() instanceof CType.Integral
              ? symbols.choice(test, first, second)
              : symbols.unknown(Optional.of(each), List.of()));
    }
    return merged;
  }
}
