package org.dxter.internal.c.flow;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.dependence.Layout;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.sets.IntSets;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/**
 * The elements of one location that a trace reads and writes, as sets over its coordinates and the
 * memory before it. Each set is made when it is first asked for.
 */
public final class Footprint {
  private static final int MAX_OFFSETS = 9;

  private final IntSets sets;
  private final Symbols symbols;
  private final Trace trace;
  private final List<Trace.Access> accesses;
  private final Layout layout;
  private final List<Atom> coordinates;
  private final Map<String, IdentityHashMap<Trace, IntSet>> folded = new HashMap<>();
  private final Map<List<Poly>, IntSet> points = new HashMap<>();
  private final Supplier<Map<List<Poly>, Footprint>> byOffsets = Suppliers.memoize(this::split);

  Footprint(IntSets sets, Symbols symbols, Trace trace) {
    this(sets, symbols, trace, strides(trace, symbols).nested());
  }

  private static Layout strides(Trace trace, Symbols symbols) {
    return Layout.of(
        trace.all(Trace.Access.class).map(each -> each.address().subscripts()).toList(),
        symbols::isDetermined);
  }

  private Footprint(IntSets sets, Symbols symbols, Trace trace, Layout layout) {
    this.sets = sets;
    this.symbols = symbols;
    this.trace = trace;
    this.accesses = trace.all(Trace.Access.class).toList();
    this.layout = layout;
    this.coordinates =
        IntStream.rangeClosed(1, layout.rank()).mapToObj(i -> Atom.counter("PHI" + i)).toList();
  }

  /** That of some of the accesses, in the same coordinates. */
  public Footprint only(Predicate<Trace.Access> kept) {
    return new Footprint(
        sets,
        symbols,
        trace.mapLeaves(
            leaf ->
                leaf instanceof Trace.Access access && kept.test(access)
                    ? leaf
                    : Trace.Sequence.NOTHING),
        layout);
  }

  /**
   * That of any one iteration of the loop with this counter, which the sets then depend on. What
   * lies outside that loop counts for each.
   */
  public Footprint inOneIteration(Atom counter) {
    return new Footprint(sets, symbols, trace.once(counter), layout);
  }

  /**
   * With a coordinate for each stride, even if those do not divide one another. Different
   * coordinates may then be one element.
   */
  public Footprint loosely() {
    Layout loose = strides(trace, symbols);
    return loose.equals(layout) ? this : new Footprint(sets, symbols, trace, loose);
  }

  /**
   * Its parts, each without the products that its subscripts start from, such as {@code row * n}
   * for two parameters. A caller has to see those, since its counters may go into them.
   */
  Map<List<Poly>, Footprint> byOffsets() {
    return byOffsets.get();
  }

  private Map<List<Poly>, Footprint> split() {
    Set<List<Poly>> offsets = accesses.stream().map(this::offset).collect(toImmutableSet());
    // Apart, a read is no longer seen to follow the write of its element.
    boolean harmless =
        offsets.size() == 1
            || !has(Trace.Mode.READ)
            || !has(Trace.Mode.WRITE)
            || accesses.stream()
                .flatMap(each -> each.address().subscripts().stream())
                .allMatch(each -> each.counters().isEmpty());
    List<Poly> none = Collections.nCopies(layout.strides().size(), Poly.ZERO);
    if (offsets.equals(Set.of(none)) || offsets.size() > MAX_OFFSETS || !harmless) {
      return Map.of(none, this);
    }
    return Maps.toMap(
        offsets,
        offset ->
            new Footprint(
                sets,
                symbols,
                trace.mapLeaves(
                    leaf ->
                        leaf instanceof Trace.Access e && offset(e).equals(offset)
                            ? e.at(
                                e.address()
                                    .shifted(Lists.transform(offset, each -> each.times(-1))))
                            : Trace.Sequence.NOTHING)));
  }

  private List<Poly> offset(Trace.Access access) {
    return access.address().subscripts().stream()
        .map(
            each ->
                each.filter(
                    product ->
                        product.size() > 1 && product.stream().allMatch(symbols::isDetermined)))
        .toList();
  }

  public Trace trace() {
    return trace;
  }

  public Location location() {
    return accesses.get(0).address().location();
  }

  public List<Trace.Access> accesses() {
    return accesses;
  }

  public Layout layout() {
    return layout;
  }

  public List<Atom> coordinates() {
    return coordinates;
  }

  public boolean has(Trace.Mode mode) {
    return accesses.stream().anyMatch(each -> each.mode() == mode);
  }

  /** The accumulation, if all the accesses are part of the same kind. */
  public Optional<Accumulation> update() {
    Optional<Accumulation> first = accesses.get(0).update();
    return first.filter(each -> accesses.stream().allMatch(other -> other.update().equals(first)));
  }

  /** The functions that are called and reach the location by its name. */
  public Set<String> namedIn() {
    return accesses.stream()
        .flatMap(each -> each.call().stream())
        .flatMap(each -> each.namedIn().stream())
        .collect(toImmutableSet());
  }

  /** All that the sets can depend on, but for the coordinates. */
  public Set<Atom> atoms() {
    return trace
        .parts()
        .flatMap(Footprint::values)
        .flatMap(Poly::atoms)
        .flatMap(symbols::parts)
        .filter(symbols::isDetermined)
        .collect(toImmutableSet());
  }

  private static Stream<Poly> values(Trace part) {
    if (part instanceof Trace.Access e) {
      return Stream.concat(
          e.address().subscripts().stream(),
          e.call().stream().flatMap(call -> call.values().values().stream()));
    }
    return part instanceof Trace.Branch e
        ? e.test().values()
        : part instanceof Trace.Repeat e ? e.domain().values() : Stream.empty();
  }

  private boolean isUnknown(List<Atom> product) {
    return product.stream().anyMatch(symbols::hasUnknown);
  }

  /** All that may be accessed so. */
  public IntSet may(Trace.Mode mode) {
    return may(trace, mode).forSome(this::isUnknown);
  }

  public IntSet touched() {
    return may(Trace.Mode.READ).or(may(Trace.Mode.WRITE));
  }

  /** What is sure to be. */
  public IntSet must(Trace.Mode mode) {
    return must(trace, mode).forAll(this::isUnknown);
  }

  /** All that may be read before it is written. */
  public IntSet exposed() {
    return exposed(trace).forSome(this::isUnknown);
  }

  private IntSet accumulation(String kind, Trace part, Supplier<IntSet> result) {
    IdentityHashMap<Trace, IntSet> known =
        folded.computeIfAbsent(kind, key -> new IdentityHashMap<>());
    IntSet set = known.get(part);
    if (set == null) {
      set = result.get();
      known.put(part, set);
    }
    return set;
  }

  private IntSet may(Trace part, Trace.Mode mode) {
    return accumulation(
        "may " + mode,
        part,
        () ->
            part instanceof Trace.Access e
                ? e.mode() == mode ? elements(e, callee -> callee.may(mode), false) : sets.none()
                : combine(part, child -> may(child, mode), false));
  }

  private IntSet must(Trace part, Trace.Mode mode) {
    return accumulation(
        "must " + mode,
        part,
        () ->
            part instanceof Trace.Access e
                ? e.mode() == mode ? elements(e, callee -> callee.must(mode), true) : sets.none()
                : combine(part, child -> must(child, mode), true));
  }

  private IntSet combine(Trace part, Function<Trace, IntSet> children, boolean sure) {
    if (part instanceof Trace.Branch e) {
      return children
          .apply(e.then())
          .and(e.test())
          .or(children.apply(e.otherwise()).and(e.test().not()));
    } else if (part instanceof Trace.Repeat e) {
      return sure && !e.whole()
          ? sets.none()
          : over(List.of(e.counter()), children.apply(e.body()).and(e.domain()), sure);
    }
    return part.children().stream().map(children).distinct().reduce(sets.none(), IntSet::or);
  }

  /** The union for all values of some counters. What depends on them in other ways is unknown. */
  private IntSet over(List<Atom> counters, IntSet set, boolean sure) {
    Predicate<List<Atom>> varies =
        product -> counters.stream().anyMatch(each -> symbols.mentioning(each).test(product));
    return (sure
            ? set.forAll(varies.and(product -> product.size() > 1 || !product.get(0).counter()))
            : set)
        .forSome(varies);
  }

  private IntSet elements(Trace.Access access, Function<Footprint, IntSet> inCallee, boolean sure) {
    IntSet point =
        points.computeIfAbsent(
            access.address().subscripts(),
            subscripts ->
                sets.of(
                    Condition.equal(
                            Lists.transform(coordinates, Atom::poly),
                            layout.coordinates(subscripts))
                        .and(
                            Condition.all(
                                subscripts.stream().flatMap(Poly::atoms).map(symbols::bounds)))));
    return access
        .call()
        .map(
            call ->
                over(
                    call.coordinates(),
                    inCallee
                        .apply(call.footprint())
                        .at(atom -> requireNonNull(call.values().get(atom)))
                        .and(point),
                    sure))
        .orElse(point);
  }

  private IntSet exposed(Trace part) {
    return accumulation(
        "exposed",
        part,
        () ->
            part instanceof Trace.Access e
                ? e.mode() == Trace.Mode.READ ? elements(e, Footprint::exposed, false) : sets.none()
                : exposedWithin(part));
  }

  private IntSet exposedWithin(Trace part) {
    if (part instanceof Trace.Sequence) {
      IntSet exposed = sets.none();
      IntSet written = sets.none();
      Set<IntSet> seen = new HashSet<>();
      for (Trace child : part.children()) {
        exposed = seen.add(exposed(child)) ? exposed.or(exposed(child).minus(written)) : exposed;
        written = written.or(must(child, Trace.Mode.WRITE));
      }
      return exposed;
    } else if (part instanceof Trace.Repeat e && e.whole() && !exposed(e.body()).isEmpty()) {
      Atom earlier = symbols.counter();
      Rewriting then = Rewriting.of(symbols, Map.of(e.counter(), earlier.poly()));
      IntSet written =
          must(e.body(), Trace.Mode.WRITE)
              .at(then::atom)
              .and(
                  Condition.atLeast(earlier.poly(), Poly.ZERO)
                      .and(Condition.less(earlier.poly(), e.counter().poly())));
      return over(
          List.of(e.counter()),
          exposed(e.body()).and(e.domain()).minus(over(List.of(earlier), written, true)),
          false);
    }
    return combine(part, this::exposed, false);
  }
}
