package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * Turns a local array of running sums into a scalar. The loops of the one statement that reads the
 * array move outward, around all that fills it, so that one entry is finished at a time.
 */
final class Buffers {
  private final Draft draft;
  private final CExpr array;
  private final List<Assignment> span;
  private final int first;
  private final Assignment reader;

  /** For the loops that run through the array, their counters in terms of the reader's. */
  private final Map<Axis, Poly> renamed = new HashMap<>();

  private final List<Poly> assumptions = new ArrayList<>();

  private Buffers(Draft draft, CExpr array) {
    this.draft = draft;
    this.array = array;
    List<Assignment> all = draft.assignments();
    int[] mentions =
        IntStream.range(0, all.size()).filter(at -> all.get(at).touches(array)).toArray();
    this.first = mentions[0];
    this.span = all.subList(first, mentions[mentions.length - 1] + 1);
    this.reader = span.get(span.size() - 1);
  }

  /**
   * For each array that passes a test, if it can be done. One that only holds copies is dropped.
   */
  static Draft asScalars(Draft draft, Predicate<Variable> isPrivate) {
    Draft result = draft;
    for (CExpr array :
        draft.assignments().stream().map(each -> Indices.root(each.target())).distinct().toList()) {
      if (array instanceof CExpr.Use use
          && use.type() instanceof CType.Array
          && use.type().innermost() instanceof CType.Real
          && (draft.inner().contains(use.variable()) || isPrivate.test(use.variable()))) {
        Draft before = result;
        result =
            Staging.without(before, array)
                .or(() -> new Buffers(before, array).asScalar())
                .orElse(before);
      }
    }
    return result;
  }

  private List<CExpr> entries(Assignment statement) {
    return statement.places().stream().filter(each -> Indices.root(each).equals(array)).toList();
  }

  private Optional<Draft> asScalar() {
    int depth =
        span.stream().mapToInt(each -> each.domain().common(reader.domain())).min().orElseThrow();
    List<Axis> loops = reader.domain().loops();
    List<Axis> own = loops.subList(depth, loops.size());
    if (span.size() < 2
        || entries(reader).size() != 1
        || Indices.root(reader.target()).equals(array)
        || own.size() != Indices.subscripts(entries(reader).get(0)).size()) {
      return Optional.empty();
    }
    Map<Axis, Axis> hoisted = new LinkedHashMap<>();
    for (Axis loop : own) {
      Atom name = draft.fresh(loop.counter());
      hoisted.put(loop, new Axis(name, loop.range(), loop.descending()));
      renamed.put(loop, name.poly());
    }
    if (!span.stream().allMatch(each -> aligns(each, depth, hoisted))
        || !IntStream.range(0, span.size() - 1).allMatch(this::mayRepeat)) {
      return Optional.empty();
    }
    Variable scalar = Variable.made("" + array, array.type().innermost(), Variable.Kind.LOCAL);
    IterationDomain home =
        new IterationDomain(
            ImmutableList.copyOf(Iterables.concat(loops.subList(0, depth), hoisted.values())),
            moved(reader).domain().conditions());
    List<Assignment> result = new ArrayList<>(draft.assignments());
    Set<Variable> inner = new HashSet<>();
    inner.add(scalar);
    for (int at = 0; at < span.size(); at++) {
      Assignment old = span.get(at);
      Assignment each = moved(old);
      for (CExpr entry : entries(each)) {
        each = each.map(expr -> expr.replace(entry, new CExpr.Use(scalar)));
      }
      IterationDomain domain = home.where(each.domain().conditions());
      for (Axis loop : old.domain().loops().subList(depth, old.domain().depth())) {
        if (!renamed.containsKey(loop)) {
          domain = domain.inside(loop);
        }
      }
      result.set(first + at, each.in(domain));
      if (at + 1 < span.size() && each.target() instanceof CExpr.Use use) {
        inner.add(use.variable());
      }
    }
    return Optional.of(draft.with(result, assumptions).hiding(inner));
  }

  private Assignment moved(Assignment statement) {
    return statement.substitute(
        statement.domain().loops().stream()
            .filter(renamed::containsKey)
            .collect(Collectors.toMap(Axis::counter, renamed::get)));
  }

  /** Whether each subscript has a loop of its own, which covers the entries that are read. */
  private boolean aligns(Assignment statement, int depth, Map<Axis, Axis> hoisted) {
    List<Axis> own = statement.domain().loops().subList(depth, statement.domain().depth());
    List<Atom> counters = Lists.transform(own, Axis::counter);
    if (own.stream().flatMap(each -> each.range().counters()).anyMatch(counters::contains)) {
      return false;
    } else if (entries(statement).size() != 1) {
      return entries(statement).isEmpty();
    }
    List<Poly> wanted = Indices.subscripts(entries(moved(reader)).get(0));
    List<Poly> subscripts = Indices.subscripts(entries(statement).get(0));
    Set<Axis> used = new HashSet<>();
    for (int at = 0; at < subscripts.size(); at++) {
      Poly subscript = subscripts.get(at);
      List<Axis> moving =
          own.stream().filter(each -> subscript.counters().contains(each.counter())).toList();
      if (moving.size() != 1 || !used.add(moving.get(0))) {
        return false;
      }
      Axis loop = moving.get(0);
      Poly offset = subscript.minus(loop.counter().poly());
      Poly value = wanted.get(at).minus(offset);
      if (offset.counters().contains(loop.counter())
          || !renamed.computeIfAbsent(loop, key -> value).equals(value)) {
        return false;
      }
      Range read = new IterationDomain(List.copyOf(hoisted.values()), List.of()).hull(value);
      for (Poly room : loop.range().around(read)) {
        if (!room.counters().isEmpty()) {
          return false;
        }
        assumptions.add(room);
      }
    }
    return true;
  }

  /**
   * Whether a statement before the reader may run for each entry in turn. It must write the array,
   * or a scalar that serves only its own iteration, and read nothing that the reader writes.
   */
  private boolean mayRepeat(int at) {
    Assignment statement = span.get(at);
    CExpr target = statement.target();
    List<Assignment> all = draft.assignments();
    if (statement.touches(Indices.root(reader.target()))) {
      return false;
    } else if (Indices.root(target).equals(array)) {
      return renamed.keySet().stream().filter(statement.domain().loops()::contains).count()
          == Indices.subscripts(target).size();
    }
    return target instanceof CExpr.Use
        && entries(statement).isEmpty()
        && !statement.value().contains(target)
        && IntStream.range(0, all.size())
            .filter(other -> other != first + at && all.get(other).mentions(target))
            .allMatch(
                other ->
                    other > first + at
                        && other < first + span.size()
                        && !all.get(other).target().equals(target)
                        && all.get(other).domain().isWithin(statement.domain()));
  }
}
