package org.dxter.internal.c.idioms;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Polys;
import org.dxter.internal.c.tree.Variable;

/**
 * An access to an array, by what moves it.
 *
 * @param array the same for all elements of an array, whatever their subscripts
 * @param slots in the order of the dimensions, with linearized subscripts taken apart
 */
record Element(String array, List<Slot> slots) {
  /** One way in which a subscript moves. */
  sealed interface Slot {}

  /**
   * It steps with a loop.
   *
   * @param lane equal in two accesses that differ only by whole steps
   */
  record Stepping(EnclosingLoop loop, long offset, String lane) implements Slot {}

  /** It is loaded from elsewhere. */
  record Loaded(CExpr subscript) implements Slot {}

  /** Empty if the expression is no element: a row of a matrix is none. */
  static Optional<Element> of(CExpr expr, Line line) {
    if (!expr.isPlace() || expr instanceof CExpr.Use || expr.type() instanceof CType.Array) {
      return Optional.empty();
    }
    List<CExpr> subscripts = new ArrayList<>();
    StringBuilder path = new StringBuilder();
    CExpr base = expr;
    for (;
        base instanceof CExpr.Index || base instanceof CExpr.Member;
        base = base.children().get(0)) {
      path.append(base instanceof CExpr.Member member ? "." + member.field() : "[]");
      subscripts.addAll(
          0, base instanceof CExpr.Index element ? List.of(element.index()) : List.of());
    }
    if (!subscripts.isEmpty() && base.variables().anyMatch(each -> line.loopOf(each).isPresent())) {
      // A pointer that a loop steps is its own subscript.
      subscripts.set(
          0,
          new CExpr.Binary(
              Operator.ADD,
              subscripts.get(0),
              new CExpr.Unknown("" + base, List.of(base), CType.Integral.LONG)));
    }
    List<Slot> slots = new ArrayList<>();
    for (int at = 0; at < subscripts.size(); at++) {
      slots.addAll(slots(subscripts.get(at), at, line));
    }
    return Optional.of(new Element(base + "" + path, slots)).filter(each -> !subscripts.isEmpty());
  }

  private static List<Slot> slots(CExpr subscript, int dimension, Line line) {
    Map<Atom, EnclosingLoop> loops = new LinkedHashMap<>();
    Poly poly;
    try {
      poly = Polys.of(subscript, leaf -> atom(leaf, line, loops));
    } catch (Declined tooLarge) {
      loops.clear();
      poly = atom(subscript, line, loops);
    }
    Poly whole = poly;
    Map<Atom, Poly> strides =
        Maps.toMap(
            whole.counters(),
            counter -> whole.filter(atoms -> atoms.contains(counter)).over(counter.poly()));
    Comparator<Poly> size =
        Comparator.comparing((Poly stride) -> stride.atoms().count())
            .thenComparing(stride -> Math.abs(stride.constant()));
    List<Atom> order =
        strides.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(size.reversed()))
            .map(Map.Entry::getKey)
            .toList();
    Poly rest = whole.filter(atoms -> atoms.stream().noneMatch(Atom::counter));
    List<Long> offsets = new ArrayList<>();
    for (Atom counter : order) {
      Poly stride = requireNonNull(strides.get(counter));
      offsets.add(stride.terms().size() == 1 ? rest.over(stride).constant() : 0);
      rest = rest.minus(stride.times(offsets.get(offsets.size() - 1)));
    }
    List<Slot> slots =
        new ArrayList<>(
            subscript.parts().anyMatch(CExpr.Index.class::isInstance)
                ? List.of(new Loaded(subscript))
                : List.of());
    for (int at = 0; at < order.size(); at++) {
      slots.add(
          new Stepping(
              requireNonNull(loops.get(order.get(at))),
              offsets.get(at),
              dimension + " " + strides + " " + rest));
    }
    return slots;
  }

  /** What depends on a counter but on no load, as {@code i / 2} does, counts as a counter. */
  private static Poly atom(CExpr leaf, Line line, Map<Atom, EnclosingLoop> loops) {
    if (leaf instanceof CExpr.Binary e && e.operator() == Operator.REMAINDER) {
      // Around a ring, neighbours are still neighbours.
      Poly around = Polys.of(e.left(), part -> atom(part, line, loops));
      return around.filter(
          atoms -> !atoms.equals(List.of(Atom.parameter("" + e.right(), CType.Integral.LONG))));
    }
    Optional<EnclosingLoop> loop =
        direct(leaf)
            .flatMap(each -> line.loopOf(each).stream())
            .max(Comparator.comparing(EnclosingLoop::depth));
    Atom atom =
        loop.isPresent() ? Atom.counter("" + leaf) : Atom.parameter("" + leaf, CType.Integral.LONG);
    loop.ifPresent(each -> loops.put(atom, each));
    return atom.poly();
  }

  private static Stream<Variable> direct(CExpr expr) {
    if (expr instanceof CExpr.Use use) {
      return Stream.of(use.variable());
    }
    return expr instanceof CExpr.Index
        ? Stream.empty()
        : expr.children().stream().flatMap(Element::direct);
  }
}
