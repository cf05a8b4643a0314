package org.dxter.internal.c.flow;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Variable;

/** The accesses that a statement makes, in their order and under their conditions. */
public sealed interface Trace {

  default List<Trace> children() {
    return List.of();
  }

  /** Of an access. */
  enum Mode {
    READ,
    WRITE
  }

  /**
   * A load or a store, or all those that a call makes to one location.
   *
   * @param update the accumulation that it is part of, such as {@code s += x}
   * @param span the statement that makes it
   */
  record Access(
      Address address, Mode mode, Optional<Accumulation> update, Span span, Optional<Passage> call)
      implements Trace {
    public Access at(Address other) {
      return new Access(other, mode, update, span, call);
    }
  }

  /**
   * How a function's footprint bears on its caller.
   *
   * @param values the caller's value for each atom of the footprint
   * @param coordinates those of the footprint, as the subscripts of the access have them
   * @param namedIn the functions that reach the location by its own name
   */
  record Passage(
      Footprint footprint, Map<Atom, Poly> values, List<Atom> coordinates, Set<String> namedIn) {}

  /** Marks a call, with the values of its integer and pointer parameters. */
  record Call(CRoutine callee, Map<Variable, Poly> arguments) implements Trace {}

  /** What a value is used for, where its wrapping around would show. */
  enum Use {
    SUBSCRIPT,
    OPERAND,
    COMPARED
  }

  /** Marks a value that is taken to fit its type, though C would let it wrap around. */
  record Unwrapped(Poly value, CType.Integral type, Use use, int line) implements Trace {}

  /**
   * What may do anything.
   *
   * @param calls the functions on the way to it, outermost first
   * @param cause follows "it", or else the name of the last of those functions
   */
  record Obstacle(List<String> calls, String cause, int line) implements Trace {
    /** As a call of the function that holds it has it. */
    Obstacle calledAs(String function, int lineOfCall) {
      return new Obstacle(
          Stream.concat(Stream.of(function), calls.stream()).toList(),
          calls.isEmpty() ? "which " + cause : cause,
          lineOfCall);
    }

    /** It follows "it". Of a long chain of calls, the first and the last say most. */
    public String reason() {
      if (calls.isEmpty()) {
        return cause;
      }
      String last = "calls %s, %s".formatted(Iterables.getLast(calls), cause);
      return calls.size() == 1
          ? last
          : "calls %s, which %s%s"
              .formatted(calls.get(0), calls.size() > 2 ? "in turn " : "", last);
    }
  }

  /** One after the other. */
  record Sequence(List<Trace> children) implements Trace {
    public static final Trace NOTHING = new Sequence(List.of());
  }

  /** One or the other. */
  record Branch(Condition test, Trace then, Trace otherwise) implements Trace {
    @Override
    public List<Trace> children() {
      return List.of(then, otherwise);
    }
  }

  /**
   * The body for rising values of the counter.
   *
   * @param whole whether it runs for all those of the domain, or else may stop early
   */
  record Repeat(Span span, Atom counter, Condition domain, boolean whole, Trace body)
      implements Trace {
    @Override
    public List<Trace> children() {
      return List.of(body);
    }
  }

  static Trace of(List<Trace> steps) {
    List<Trace> flat =
        steps.stream()
            .flatMap(each -> each instanceof Sequence ? each.children().stream() : Stream.of(each))
            .toList();
    return flat.size() == 1 ? flat.get(0) : new Sequence(flat);
  }

  default Stream<Trace> parts() {
    return Streams.stream(Traverser.forTree(Trace::children).depthFirstPreOrder(this));
  }

  default <T extends Trace> Stream<T> all(Class<T> kind) {
    return parts().filter(kind::isInstance).map(kind::cast);
  }

  default Set<Location> locations(Mode mode) {
    return all(Access.class)
        .filter(each -> each.mode() == mode)
        .map(each -> each.address().location())
        .collect(toImmutableSet());
  }

  /** With the same conditions and loops around other children. */
  default Trace around(List<Trace> children) {
    if (children.stream().allMatch(Sequence.NOTHING::equals)) {
      return Sequence.NOTHING;
    } else if (this instanceof Branch e) {
      return new Branch(e.test(), children.get(0), children.get(1));
    }
    return this instanceof Repeat e
        ? new Repeat(e.span(), e.counter(), e.domain(), e.whole(), children.get(0))
        : of(children);
  }

  /** With each access, call and obstacle replaced. */
  default Trace mapLeaves(UnaryOperator<Trace> change) {
    return children().isEmpty() && !(this instanceof Sequence)
        ? change.apply(this)
        : around(children().stream().map(child -> child.mapLeaves(change)).toList());
  }

  /** With the loop of a counter cut down to the iteration that the counter names. */
  default Trace once(Atom counter) {
    if (this instanceof Repeat e && e.counter().equals(counter)) {
      return new Branch(e.domain(), e.body(), Sequence.NOTHING);
    }
    return children().isEmpty()
        ? this
        : around(children().stream().map(child -> child.once(counter)).toList());
  }

  /** The part of this trace for each location, in the order of their first accesses. */
  default Map<Location, Trace> split() {
    if (this instanceof Access access) {
      return Map.of(access.address().location(), this);
    }
    List<Map<Location, Trace>> parts = children().stream().map(Trace::split).toList();
    Map<Location, List<Trace>> steps = new LinkedHashMap<>();
    parts.forEach(
        part ->
            part.forEach(
                (location, step) ->
                    steps.computeIfAbsent(location, key -> new ArrayList<>()).add(step)));
    Map<Location, Trace> split = new LinkedHashMap<>();
    steps.forEach(
        (location, own) ->
            split.put(
                location,
                around(
                    this instanceof Branch
                        ? parts.stream()
                            .map(part -> part.getOrDefault(location, Sequence.NOTHING))
                            .toList()
                        : own)));
    return split;
  }
}
