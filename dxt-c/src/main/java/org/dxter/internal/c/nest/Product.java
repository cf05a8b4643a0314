package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;

/** A term of a sum of real numbers: some factors over others. */
public record Product(boolean negative, List<Term> above, List<Term> below) {
  public static final Product ONE = new Product(false, List.of(), List.of());
  public static final Product ZERO = new Product(false, List.of(Term.Constant.ZERO), List.of());

  /**
   * Multiplies out a value for some target. Only a factor that the loops leave alone goes into a
   * sum, so nothing new cancels.
   */
  public static List<Product> sum(Term term, Term target) {
    Predicate<Term> isScale = part -> isFixed(part) && !part.contains(target);
    if (term.is(0) || term.is(1)) {
      return term.is(0) ? List.of() : List.of(ONE);
    } else if (term.type() == CType.Real.FLOAT && target.type() == CType.Real.DOUBLE) {
      // Its rounding to single precision is part of its value.
      return List.of(factor(term));
    } else if (term instanceof Term.Call call && !spelledOut(call).equals(term)) {
      return sum(spelledOut(call), target);
    } else if (term instanceof Term.Cast cast && isIdle(cast)) {
      return sum(cast.operand(), target);
    } else if (term instanceof Term.Unary e && e.operator().equals("-") && !e.type().isUnsigned()) {
      return sum(e.operand(), target).stream().map(Product::negated).toList();
    } else if (term instanceof Term.Binary e && e.type() instanceof CType.Real) {
      if (e.isAdditive() && !isScale.test(e)) {
        Stream<Product> right =
            sum(e.right(), target).stream()
                .map(each -> e.operator().equals("+") ? each : each.negated());
        return Stream.concat(sum(e.left(), target).stream(), right).toList();
      } else if (e.operator().equals("*") && isScale.test(e.left())) {
        return times(e.right(), of(e.left(), target), true, target);
      } else if (e.operator().matches("[*/]")) {
        Product right = of(e.right(), target);
        return times(
            e.left(),
            e.operator().equals("*") ? right : right.inverse(),
            isScale.test(e.right()),
            target);
      }
    }
    return List.of(factor(term));
  }

  private static Term spelledOut(Term.Call call) {
    List<Term> of = call.children();
    boolean real = !of.isEmpty() && of.get(0).type().equals(call.type());
    if (real && call.function().matches("fmaf?") && of.size() == 3) {
      return new Term.Binary("+", new Term.Binary("*", of.get(0), of.get(1)), of.get(2));
    }
    return real && call.function().matches("powf?") && of.size() == 2 && of.get(1).is(2)
        ? new Term.Binary("*", of.get(0), of.get(0))
        : call;
  }

  private static boolean isIdle(Term.Cast cast) {
    Term operand = cast.operand();
    return operand.type().equals(cast.type()) || operand.type() instanceof CType.Integral;
  }

  /** Whether a term is the same in all iterations, and names no pending sum. */
  public static boolean isFixed(Term term) {
    return !term.varies()
        && term.variables().noneMatch(each -> each.kind() == Variable.Kind.SCRATCH);
  }

  public static Product factor(Term term) {
    return new Product(false, List.of(term), List.of());
  }

  /** As one product, of which a sum is a factor. */
  public static Product of(Term term, Term target) {
    return whole(term, sum(term, target));
  }

  private static Product whole(Term term, List<Product> sum) {
    return sum.size() == 1 ? sum.get(0) : sum.isEmpty() ? ZERO : factor(term);
  }

  private static List<Product> times(Term term, Product factor, boolean distributes, Term target) {
    List<Product> sum = sum(term, target);
    return (distributes && !sum.isEmpty() ? sum : List.of(whole(term, sum)))
        .stream().map(factor::times).toList();
  }

  public Product times(Product other) {
    Comparator<Term> order = Comparator.comparing(Term::toString);
    return new Product(
        negative != other.negative,
        ImmutableList.sortedCopyOf(order, Iterables.concat(above, other.above)),
        ImmutableList.sortedCopyOf(order, Iterables.concat(below, other.below)));
  }

  public Product negated() {
    return new Product(!negative, above, below);
  }

  private Product inverse() {
    return new Product(negative, below, above);
  }

  /** With one factor fewer. */
  public Product without(Term factor) {
    List<Term> rest = new ArrayList<>(above);
    rest.remove(factor);
    return new Product(negative, rest, below);
  }

  /** The sign, and the factors that all iterations share. */
  public Product fixed() {
    return filter(negative, Product::isFixed);
  }

  /** The other factors. */
  public Product varying() {
    return filter(false, factor -> !isFixed(factor));
  }

  private Product filter(boolean sign, Predicate<Term> test) {
    return new Product(
        sign, above.stream().filter(test).toList(), below.stream().filter(test).toList());
  }

  /** In no less precision than that of a real type. */
  static Term widened(Term term, CType type) {
    return term.type().equals(type) || term.type() == CType.Real.DOUBLE
        ? term
        : new Term.Cast(type, term);
  }

  /** As an expression, in which no division is one of integers. */
  public Term term(CType type) {
    Term first = above.isEmpty() ? Term.Constant.of(1) : above.get(0);
    Term value = widened(first, type);
    for (Term factor : Iterables.skip(above, 1)) {
      value = new Term.Binary("*", value, factor);
    }
    for (Term factor : below) {
      value = new Term.Binary("/", value, factor);
    }
    return negative ? new Term.Unary("-", value) : value;
  }
}
