package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * What the operands and sizes of an identity stand for, as far as its left side has been matched.
 * An operand takes any run of factors, and within a bracket any run of terms.
 */
record Matching(ImmutableMap<String, MatrixSum> operands, ImmutableMap<Size, Size> sizes) {
  static final Matching NOTHING = new Matching(ImmutableMap.of(), ImmutableMap.of());

  /** Longer sums are matched only against their first terms, which bounds the work. */
  private static final int MOST_TERMS = 12;

  /** The ways to choose so many positions, each in rising order. */
  static List<List<Integer>> choices(int positions, int count) {
    Set<Integer> all =
        IntStream.range(0, Math.min(positions, MOST_TERMS))
            .boxed()
            .collect(ImmutableSet.toImmutableSet());
    return count > all.size()
        ? List.of()
        : Sets.combinations(all, count).stream()
            .map(each -> each.stream().sorted().toList())
            .toList();
  }

  /** The matches of some terms, in the first order that has any. */
  static List<Matching> anyOrder(List<Term> patterns, List<Term> terms) {
    return Collections2.permutations(terms).stream()
        .map(order -> NOTHING.terms(patterns, order, new MatrixSum(patterns)))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private List<Matching> terms(List<Term> patterns, List<Term> terms, MatrixSum whole) {
    List<Matching> found = List.of(this);
    for (int at = 0; at < patterns.size(); at++) {
      Term pattern = patterns.get(at);
      Term term = terms.get(at);
      found = found.stream().flatMap(each -> each.term(pattern, term, whole).stream()).toList();
    }
    return found;
  }

  /** An operand that stands nowhere else in the whole takes any factor that is left over. */
  List<Matching> term(Term pattern, Term term, MatrixSum whole) {
    if (isOperand(pattern)) {
      return bind((Stored) pattern.chain().get(0), over(term, pattern));
    }
    List<Matching> found = chain(pattern.chain(), term.chain(), whole);
    if (found.isEmpty() || pattern.coefficient().equals(term.coefficient())) {
      return found;
    }
    MatrixSum rest = over(new Term(term.coefficient(), List.of()), pattern);
    return Lists.reverse(pattern.chain()).stream()
        .filter(each -> each instanceof Stored free && free.is("matrix") && !free.inverse())
        .map(Stored.class::cast)
        .filter(free -> whole.variables().filter(free.variable()::equals).count() == 1)
        .limit(1)
        .flatMap(
            free ->
                found.stream()
                    .map(each -> each.scaled(free.variable(), rest.flipped(free.order()))))
        .toList();
  }

  private static boolean isOperand(Term pattern) {
    return pattern.chain().size() == 1 && pattern.chain().get(0) instanceof Stored;
  }

  private static MatrixSum over(Term term, Term pattern) {
    return MatrixSum.of(term.scaled(Coefficients.reciprocal(pattern.coefficient())));
  }

  private Matching scaled(String operand, MatrixSum factor) {
    return new Matching(
        with(operands, operand, factor.times(requireNonNull(operands.get(operand)))), sizes);
  }

  private static <K, V> ImmutableMap<K, V> with(Map<K, V> map, K key, V value) {
    return ImmutableMap.<K, V>builder().putAll(map).put(key, value).buildKeepingLast();
  }

  private List<Matching> chain(List<Factor> patterns, List<Factor> chain, MatrixSum whole) {
    if (patterns.isEmpty() || chain.isEmpty()) {
      return patterns.size() == chain.size() ? List.of(this) : List.of();
    }
    List<Matching> found = new ArrayList<>();
    int most = patterns.get(0) instanceof Stored ? chain.size() - patterns.size() + 1 : 1;
    for (int length = patterns.size() == 1 ? Math.max(1, most) : 1; length <= most; length++) {
      for (Matching next : factor(patterns.get(0), chain.subList(0, length), whole)) {
        found.addAll(
            next.chain(
                patterns.subList(1, patterns.size()), chain.subList(length, chain.size()), whole));
      }
    }
    return found;
  }

  private List<Matching> factor(Factor pattern, List<Factor> run, MatrixSum whole) {
    if (pattern instanceof Stored operand) {
      return bind(operand, MatrixSum.of(new Term(Coefficients.ONE, run)));
    } else if (pattern instanceof Factor.Bracket bracket) {
      return run.get(0) instanceof Factor.Bracket found && !found.shared()
          ? sum(bracket.sum(), found.sum(), whole)
          : List.of();
    }
    return run.get(0) instanceof Factor.Inverse found
        ? sum(((Factor.Inverse) pattern).sum(), found.sum(), whole)
        : List.of();
  }

  /** Each pattern takes one term, but for a first that is an operand, which takes those left. */
  private List<Matching> sum(MatrixSum patterns, MatrixSum sum, MatrixSum whole) {
    List<Term> all = patterns.terms();
    boolean open = isOperand(all.get(0)) && sum.terms().size() > all.size();
    if (!open && sum.terms().size() != all.size()) {
      return List.of();
    }
    List<Matching> found = new ArrayList<>();
    for (List<Integer> chosen : choices(sum.terms().size(), all.size() - (open ? 1 : 0))) {
      List<Term> rest = new ArrayList<>(sum.terms());
      Lists.reverse(chosen).forEach(at -> rest.remove((int) at));
      Stream<Term> others =
          rest.stream()
              .map(term -> new MatrixSum(List.of(term)))
              .reduce(MatrixSum::plus)
              .map(MatrixSum::term)
              .stream();
      List<Term> first = others.toList();
      for (List<Term> order :
          Collections2.permutations(Lists.transform(chosen, sum.terms()::get))) {
        found.addAll(terms(all, ImmutableList.copyOf(Iterables.concat(first, order)), whole));
      }
    }
    return found;
  }

  private List<Matching> bind(Stored operand, MatrixSum run) {
    MatrixSum turned = operand.order() == Transposition.PLAIN ? run : run.flipped(operand.order());
    if (operand.inverse() && !turned.stored().filter(Stored::inverse).isPresent()) {
      return List.of();
    }
    MatrixSum value = operand.inverse() ? turned.inverse() : turned;
    MatrixSum earlier = operands.get(operand.variable());
    if (earlier != null || !hasKind(value, operand.stored())) {
      return value.equals(earlier) ? List.of(this) : List.of();
    }
    ImmutableMap<Size, Size> known = sizes;
    List<Size> own = List.of(operand.bare().rows(), operand.bare().columns());
    for (int axis = 0; axis < value.sizes().size(); axis++) {
      Size size = own.get(axis);
      Size found = value.sizes().get(axis);
      if (!found.equals(size.constant().isPresent() ? size : known.getOrDefault(size, found))) {
        return List.of();
      }
      known = with(known, size, found);
    }
    return List.of(new Matching(with(operands, operand.variable(), value), known));
  }

  private static boolean hasKind(MatrixSum value, Type type) {
    return switch (type.kind()) {
      case "matrix" -> true;
      case "hermitian" -> value.isHermitian();
      case "diagonal" -> value.isDiagonal() && value.isHermitian();
      default ->
          value
              .stored()
              .filter(each -> !each.inverse() && each.is(type.kind()))
              .filter(
                  each ->
                      each.isLower() == type.is("lower")
                          && (!type.is("unit") || each.type().is("unit")))
              .isPresent();
    };
  }
}
