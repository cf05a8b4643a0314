package org.dxter.internal.core.graph;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.dxter.internal.core.syntax.Expr;

/** Arithmetic on sizes. It knows of them only that none is negative. */
public final class Sizes {
  public static final Size ZERO = new Size.Sum(ImmutableMultiset.of());

  /** Sizes are printed, so their order must not depend on who made them first. */
  private static final Comparator<Size> ORDER = Comparator.comparing(Size::toString);

  private Sizes() {}

  public static Size sum(Size one, Size other) {
    return sum(Multisets.sum(terms(one), terms(other)));
  }

  /** Pieces that make up a whole give way to it. */
  private static Size sum(Multiset<Size> terms) {
    for (Size term : terms.elementSet()) {
      List<Size> pieces = List.of();
      Size whole = term;
      if (term instanceof Size.Part part) {
        pieces = pieces(part.range());
        whole = part.range().extent();
      } else if (term instanceof Size.Excess excess) {
        pieces = List.of(term, min(excess.size(), excess.other()));
        whole = excess.size();
      }
      if (!pieces.isEmpty() && terms.containsAll(pieces)) {
        return sum(
            Multisets.sum(
                Multisets.difference(terms, ImmutableMultiset.copyOf(pieces)), terms(whole)));
      }
    }
    return terms.size() == 1
        ? terms.iterator().next()
        : new Size.Sum(ImmutableMultiset.copyOf(terms.stream().sorted(ORDER).toList()));
  }

  /** A peel and a halving have nothing behind them. */
  private static List<Size> pieces(Size.Range range) {
    return IntStream.range(range.peeled() || range.halved() ? 1 : 0, 3)
        .<Size>mapToObj(index -> new Size.Part(range, index))
        .toList();
  }

  public static Size min(Size one, Size other) {
    if (atMost(one, other) || atMost(other, one)) {
      return atMost(one, other) ? one : other;
    }
    Size common = sum(Multisets.intersection(terms(one), terms(other)));
    Size x = without(one, other);
    Size y = without(other, one);
    if (areOpposite(x, y)) {
      return common;
    }
    return sum(common, ORDER.compare(x, y) <= 0 ? new Size.Min(x, y) : new Size.Min(y, x));
  }

  /** By how much a size is larger than another, or zero. */
  public static Size excess(Size size, Size other) {
    Size x = without(size, other);
    Size y = without(other, size);
    if (atMost(size, other)) {
      return ZERO;
    } else if (y.equals(ZERO) || areOpposite(x, y)) {
      return x;
    } else if (y instanceof Size.Min min && min.operands().contains(x)) {
      return excess(x, min.one().equals(x) ? min.other() : min.one());
    }
    return new Size.Excess(x, y);
  }

  /** Equal constants conform, wherever they come from. */
  public static boolean conform(Size one, Size other) {
    return one.equals(other)
        || (one.constant().isPresent() && one.constant().equals(other.constant()));
  }

  /** Whether one size is at most another, whatever the sizes of the seed. */
  public static boolean atMost(Size size, Size other) {
    Size x = without(size, other);
    Size y = without(other, size);
    return x.equals(ZERO)
        || x.limits().stream().anyMatch(limit -> atMost(limit, y))
        || completed(x).filter(more -> atMost(more, y)).isPresent();
  }

  /** A sum with the parts of its innermost loop replaced by all that the loop runs over. */
  private static Optional<Size> completed(Size size) {
    return size.operands().stream()
        .filter(term -> size instanceof Size.Sum && term instanceof Size.Part)
        .max(Comparator.comparing(Size::level))
        .map(
            part ->
                sum(
                    Multisets.union(
                        terms(size), ImmutableMultiset.copyOf(pieces(((Size.Part) part).range())))))
        .filter(more -> !more.equals(size));
  }

  /** A size with its atoms replaced. */
  public static Size replace(Size size, UnaryOperator<Size> atoms) {
    List<Size> operands = size.operands().stream().map(each -> replace(each, atoms)).toList();
    if (size instanceof Size.Sum) {
      return operands.stream().reduce(ZERO, Sizes::sum);
    } else if (size instanceof Size.Min) {
      return min(operands.get(0), operands.get(1));
    }
    return size.isAtom() ? atoms.apply(size) : excess(operands.get(0), operands.get(1));
  }

  /** A size as a type writes it, given what its names stand for. */
  public static Size of(Expr size, Function<String, Size> names) {
    if (size instanceof Expr.Apply apply) {
      Size one = of(apply.argument(0), names);
      Size other = of(apply.argument(1), names);
      return apply.function().equals("min") ? min(one, other) : sum(one, other);
    }
    return names.apply(size.toString());
  }

  /** The other way, for a size of a seed. */
  public static Expr written(Size size) {
    String function = size instanceof Size.Min ? "min" : "+";
    return size.operands().stream()
        .map(Sizes::written)
        .reduce((one, other) -> new Expr.Apply(function, one, other))
        .orElse(new Expr.Name(size.toString()));
  }

  /** Of the excess of m over n and that of n over m, at least one is zero. */
  private static boolean areOpposite(Size x, Size y) {
    return x instanceof Size.Excess excess
        && y.equals(new Size.Excess(excess.other(), excess.size()));
  }

  /** The terms of a size that another does not have. */
  private static Size without(Size size, Size other) {
    return sum(Multisets.difference(terms(size), terms(other)));
  }

  private static Multiset<Size> terms(Size size) {
    return size instanceof Size.Sum sum ? sum.terms() : ImmutableMultiset.of(size);
  }
}
