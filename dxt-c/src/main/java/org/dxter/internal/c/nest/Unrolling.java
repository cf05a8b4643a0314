package org.dxter.internal.c.nest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * Rolls up a loop that was unrolled by hand. Neighbouring statements for {@code j}, {@code j + 1}
 * and so on become one in a loop of their own, and their scalars an array. That is a loop over
 * tiles, which {@link Buffers} and {@link Tiles} then undo.
 */
final class Unrolling {
  private static final int MAX_FACTOR = 16;

  private final Axis loop;
  private final int factor;
  private final Atom counter;

  /** The scalars that the copies of a statement set, by the first of them. */
  private final Map<CExpr, List<CExpr>> families = new LinkedHashMap<>();

  private Unrolling(Draft draft, Axis loop, int factor) {
    this.loop = loop;
    this.factor = factor;
    this.counter = draft.fresh(loop.counter());
  }

  /** With the first loop rolled up that can be. Its scalars must pass a test. */
  static Draft undone(Draft draft, Predicate<Variable> dead) {
    return draft.loops().stream()
        .filter(each -> each.range().isFixed())
        .flatMap(
            loop ->
                IntStream.iterate(MAX_FACTOR, each -> each > 1, each -> each - 1)
                    .mapToObj(factor -> new Unrolling(draft, loop, factor)))
        .flatMap(each -> each.rolled(draft, dead).stream())
        .findFirst()
        .orElse(draft);
  }

  private Optional<Draft> rolled(Draft draft, Predicate<Variable> dead) {
    List<Assignment> all = draft.assignments().stream().flatMap(this::terms).toList();
    List<Assignment> result = new ArrayList<>();
    List<Assignment> single = new ArrayList<>();
    int at = 0;
    while (at < all.size()) {
      Optional<Assignment> one = rolled(all.subList(at, Math.min(all.size(), at + factor)));
      result.add(one.orElse(all.get(at)));
      if (one.isEmpty()) {
        single.add(all.get(at));
      }
      at += one.isPresent() ? factor : 1;
    }
    List<CExpr> scalars = families.values().stream().flatMap(List::stream).toList();
    boolean whole =
        single.size() < result.size()
            && Set.copyOf(scalars).size() == scalars.size()
            && scalars.stream().flatMap(CExpr::variables).allMatch(dead)
            && single.stream().noneMatch(this::moves)
            && result.stream().noneMatch(each -> scalars.stream().anyMatch(each::mentions));
    return Optional.of(draft)
        .filter(each -> whole)
        .map(
            each ->
                each.with(result, List.of())
                    .hiding(families.keySet().stream().map(this::array).toList()));
  }

  private boolean moves(Assignment statement) {
    return statement.domain().loops().contains(loop) && statement.reads(loop.counter());
  }

  /** A statement that adds one term for each copy, as one statement for each. */
  private Stream<Assignment> terms(Assignment statement) {
    CExpr target = statement.target();
    List<CExpr> terms = new ArrayList<>(added(statement.value()).toList());
    return moves(statement)
            && terms.remove(target)
            && terms.size() == factor
            && terms.stream().noneMatch(each -> each.contains(target))
            && !Indices.reads(target, loop.counter())
            && Assignment.loads(statement.value()).stream()
                .allMatch(
                    each -> each.equals(target) || !Indices.root(each).equals(Indices.root(target)))
        ? terms.stream().map(each -> statement.with(new CExpr.Binary(Operator.ADD, target, each)))
        : Stream.of(statement);
  }

  private static Stream<CExpr> added(CExpr value) {
    return value instanceof CExpr.Binary sum
            && sum.operator() == Operator.ADD
            && sum.type() instanceof CType.Real
        ? sum.children().stream().flatMap(Unrolling::added)
        : Stream.of(value);
  }

  /** One statement for some, if they are its copies. */
  private Optional<Assignment> rolled(List<Assignment> copies) {
    Assignment first = copies.get(0);
    List<CExpr> targets = copies.stream().map(Assignment::target).distinct().toList();
    if (copies.size() < factor || !first.domain().loops().contains(loop)) {
      return Optional.empty();
    }
    boolean founds =
        targets.size() == factor
            && targets.stream()
                .allMatch(each -> each instanceof CExpr.Use && each.type() == first.target().type())
            && families.putIfAbsent(first.target(), targets) == null;
    for (int at = 0; at < factor; at++) {
      int number = at;
      Assignment wanted =
          shifted(first, Poly.of(at), scalar -> requireNonNull(families.get(scalar)).get(number));
      if (!wanted.isLike(shifted(copies.get(at), Poly.ZERO, scalar -> scalar))) {
        families.keySet().removeIf(each -> founds && each.equals(first.target()));
        return Optional.empty();
      }
    }
    Axis own = new Axis(counter, new Range(Poly.ZERO, Poly.of(factor - 1)), false);
    CExpr index = new CExpr.Affine(counter.poly());
    return Optional.of(
        shifted(
                first,
                counter.poly(),
                scalar -> new CExpr.Index(new CExpr.Use(array(scalar)), index))
            .in(first.domain().inside(own)));
  }

  private Variable array(CExpr scalar) {
    CType type = new CType.Array(scalar.type(), Optional.of(CExpr.Constant.of(factor)));
    return Variable.made("" + scalar, type, Variable.Kind.LOCAL);
  }

  /** The copy of a statement that is some part of the loop's step further on. */
  private Assignment shifted(Assignment statement, Poly by, UnaryOperator<CExpr> member) {
    return statement.map(
        side ->
            Indices.withSubscripts(
                renamed(side, member),
                each ->
                    each.plus(each.over(loop.counter().poly()).over(Poly.of(factor)).times(by))));
  }

  private CExpr renamed(CExpr expr, UnaryOperator<CExpr> member) {
    return families.containsKey(expr)
        ? member.apply(expr)
        : expr.map(each -> renamed(each, member));
  }
}
