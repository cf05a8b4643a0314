package org.dxter.internal.c.idioms;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Prefix;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;

/** Matches the patterns of idioms against one statement. */
final class Matching {
  static final String ANY = "_";
  static final String HAS = "has";

  private static final int MAX_STEPS = 1_000_000;

  private final Line line;
  private final IdentityHashMap<CExpr, Optional<Element>> elements = new IdentityHashMap<>();
  private final IdentityHashMap<CExpr, List<CExpr>> parts = new IdentityHashMap<>();
  private int steps;

  Matching(Line line) {
    this.line = line;
  }

  /**
   * Whether the statement has the form of a pattern.
   *
   * @throws Declined if that takes too many steps
   */
  boolean fits(Declaration.Idiom.Pattern pattern) {
    steps = 0;
    Stream<Bindings> targets =
        pattern.target().toString().equals(ANY)
            ? Stream.of(Bindings.NONE)
            : line.target().stream()
                .flatMap(target -> match(pattern.target(), target, Bindings.NONE));
    return targets
        .flatMap(bound -> match(pattern.value(), line.value(), bound))
        .anyMatch(this::isFixed);
  }

  /** A name in lower case must stay put in the loops that the pattern names. */
  private boolean isFixed(Bindings bound) {
    return bound
        .all(Bindings.Sort.FIXED)
        .noneMatch(
            expr ->
                bound
                    .all(Bindings.Sort.LOOP)
                    .anyMatch(loop -> line.moves((CExpr) expr, (EnclosingLoop) loop)));
  }

  private Stream<Bindings> match(Expr pattern, CExpr expr, Bindings bound) {
    if (++steps > MAX_STEPS) {
      throw new Declined("matching takes more than the limit of " + MAX_STEPS + " steps");
    } else if (pattern instanceof Expr.Num number) {
      return expr.is(number.value()) ? Stream.of(bound) : Stream.empty();
    }
    if (!(pattern instanceof Expr.Apply call)) {
      return pattern.toString().equals(ANY)
          ? Stream.of(bound)
          : bound.with(Bindings.Sort.FIXED, pattern.toString(), expr);
    }
    return switch (call.function()) {
      case HAS -> all(call.arguments(), bound, (each, known) -> within(each, expr, known));
      case Expr.CONVERT ->
          elements.computeIfAbsent(expr, key -> Element.of(key, line)).stream()
              .flatMap(element -> element(call, expr, element, bound));
      case "+", "-" -> operands(summands(call), summands(expr), "+", bound);
      case "*" -> operands(factors(call), factors(expr), "*", bound);
      default -> application(call, expr, bound);
    };
  }

  private static <T> Stream<Bindings> all(
      List<T> items, Bindings bound, BiFunction<T, Bindings, Stream<Bindings>> match) {
    Stream<Bindings> ways = Stream.of(bound);
    for (T item : items) {
      ways = ways.flatMap(known -> match.apply(item, known));
    }
    return ways;
  }

  private Stream<Bindings> within(Expr pattern, CExpr expr, Bindings bound) {
    return parts.computeIfAbsent(expr, key -> evaluated(key).distinct().toList()).stream()
        .flatMap(part -> match(pattern, part, bound));
  }

  /** All parts but those that only lead to an element, or whose address is taken. */
  private static Stream<CExpr> evaluated(CExpr expr) {
    return expr instanceof CExpr.Unary e && e.operator() == Prefix.ADDRESS
        ? subscripts(e.operand())
        : Stream.concat(
            Stream.of(expr),
            expr.isPlace()
                ? subscripts(expr)
                : expr.children().stream().flatMap(Matching::evaluated));
  }

  private static Stream<CExpr> subscripts(CExpr place) {
    if (place instanceof CExpr.Index element) {
      return Stream.concat(subscripts(element.base()), evaluated(element.index()));
    }
    return place instanceof CExpr.Member member ? subscripts(member.owner()) : Stream.empty();
  }

  private Stream<Bindings> application(Expr.Apply pattern, CExpr expr, Bindings bound) {
    String name =
        expr instanceof CExpr.Call call
            ? call.function()
            : expr instanceof CExpr.Binary e
                ? e.operator().toString()
                : expr instanceof CExpr.Unary e && e.operator() == Prefix.NEGATE ? Expr.NEGATE : "";
    if (!name.equals(pattern.function()) || expr.children().size() != pattern.arguments().size()) {
      return Stream.empty();
    }
    List<Integer> positions = IntStream.range(0, expr.children().size()).boxed().toList();
    return (name.matches("max|min")
            ? Stream.of(expr.children(), Lists.reverse(expr.children()))
            : Stream.of(expr.children()))
        .flatMap(
            children ->
                all(
                    positions,
                    bound,
                    (at, known) -> match(pattern.argument(at), children.get(at), known)));
  }

  /**
   * Each operand takes one of the expression's, in any order, and an open one takes all the rest.
   */
  private Stream<Bindings> operands(
      List<Expr> patterns, List<CExpr> terms, String operator, Bindings bound) {
    if (patterns.isEmpty() || terms.isEmpty()) {
      return patterns.isEmpty() && terms.isEmpty() ? Stream.of(bound) : Stream.empty();
    }
    Expr first =
        patterns.stream().filter(each -> !isOpen(each)).findFirst().orElse(patterns.get(0));
    if (patterns.size() == 1 && isOpen(first)) {
      return match(
          first,
          terms.size() == 1
              ? terms.get(0)
              : new CExpr.Unknown(operator, terms, CType.Other.UNKNOWN),
          bound);
    }
    List<Expr> others = new ArrayList<>(patterns);
    others.remove(first);
    return IntStream.range(0, terms.size())
        .boxed()
        .flatMap(
            at ->
                match(first, terms.get(at), bound)
                    .flatMap(known -> operands(others, without(terms, at), operator, known)));
  }

  private static List<CExpr> without(List<CExpr> terms, int at) {
    return ImmutableList.copyOf(
        Iterables.concat(terms.subList(0, at), terms.subList(at + 1, terms.size())));
  }

  private static boolean isOpen(Expr pattern) {
    return pattern.toString().equals(ANY)
        || (pattern instanceof Expr.Apply call && call.function().equals(HAS));
  }

  private static List<Expr> summands(Expr pattern) {
    if (!(pattern instanceof Expr.Apply e && e.function().matches("[-+]"))) {
      return List.of(pattern);
    }
    Stream<Expr> right =
        summands(e.argument(1)).stream()
            .map(each -> e.function().equals("+") ? each : new Expr.Apply(Expr.NEGATE, each));
    return Stream.concat(summands(e.argument(0)).stream(), right).toList();
  }

  private static List<CExpr> summands(CExpr expr) {
    if (!(expr instanceof CExpr.Binary e && e.isAdditive())) {
      return List.of(expr);
    }
    Stream<CExpr> right =
        summands(e.right()).stream()
            .map(
                each -> e.operator() == Operator.ADD ? each : new CExpr.Unary(Prefix.NEGATE, each));
    return Stream.concat(summands(e.left()).stream(), right).toList();
  }

  private static List<Expr> factors(Expr pattern) {
    return pattern instanceof Expr.Apply e && e.function().equals("*")
        ? e.arguments().stream().flatMap(each -> factors(each).stream()).toList()
        : List.of(pattern);
  }

  private static List<CExpr> factors(CExpr expr) {
    return expr instanceof CExpr.Binary e && e.operator() == Operator.MULTIPLY
        ? e.children().stream().flatMap(each -> factors(each).stream()).toList()
        : List.of(expr);
  }

  private Stream<Bindings> element(
      Expr.Apply pattern, CExpr expr, Element element, Bindings bound) {
    List<Expr> subscripts = new ArrayList<>();
    Expr array = pattern;
    for (; array instanceof Expr.Apply e; array = e.argument(0)) {
      subscripts.add(0, e.argument(1));
    }
    String name = array.toString();
    return bound
        .with(Bindings.Sort.ARRAY, name, element.array())
        .flatMap(known -> known.with(Bindings.Sort.ELEMENT, pattern.toString(), expr))
        .flatMap(known -> slots(name, subscripts, element.slots(), known));
  }

  /** The pattern's subscripts match some of the element's, in order. */
  private Stream<Bindings> slots(
      String array, List<Expr> patterns, List<Element.Slot> slots, Bindings bound) {
    if (patterns.isEmpty()) {
      return Stream.of(bound);
    }
    List<Expr> others = patterns.subList(1, patterns.size());
    if (patterns.get(0).toString().equals(ANY)) {
      return slots(array, others, slots, bound);
    }
    return IntStream.range(0, slots.size())
        .boxed()
        .flatMap(
            at ->
                slot(array, patterns.get(0), slots.get(at), bound)
                    .flatMap(
                        known -> slots(array, others, slots.subList(at + 1, slots.size()), known)));
  }

  private Stream<Bindings> slot(String array, Expr pattern, Element.Slot slot, Bindings bound) {
    boolean indirect = pattern instanceof Expr.Apply e && e.function().equals(Expr.CONVERT);
    if (slot instanceof Element.Loaded loaded) {
      return indirect ? within(pattern, loaded.subscript(), bound) : Stream.empty();
    }
    Element.Stepping step = (Element.Stepping) slot;
    if (!(pattern instanceof Expr.Apply sum)) {
      return bound.with(Bindings.Sort.LOOP, pattern.toString(), step.loop());
    }
    Stream<Bindings> ways =
        indirect
            ? Stream.empty()
            : bound
                .with(Bindings.Sort.LOOP, sum.argument(0).toString(), step.loop())
                .flatMap(
                    known ->
                        known.with(
                            Bindings.Sort.LANE, array + "[" + sum.argument(0) + "]", step.lane()));
    return sum.argument(1) instanceof Expr.Num number
        ? ways.filter(
            known ->
                (double) step.offset()
                    == (sum.function().equals("+") ? number.value() : -number.value()))
        : ways.flatMap(
            known -> known.with(Bindings.Sort.OFFSET, sum.argument(1).toString(), step.offset()));
  }
}
