package org.dxter.internal.c.flow;

import java.util.Optional;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;

/**
 * C's operators on symbolic integers. Sums and products are taken not to overflow, which {@link
 * Trace.Unwrapped} marks where C allows it. A value that does not fit a conversion, or an unsigned
 * difference, is not followed.
 */
record Arithmetic(Symbols symbols) {
  /** A larger factor of an unsigned number is likely meant to wrap, as in a hash. */
  private static final long MAX_UNSIGNED_FACTOR = 1 << 16;

  /** Stands for the limit of a long, which is beyond what polynomials hold. */
  private static final long HUGE = 1L << 47;

  private Poly wrapped(Poly value) {
    return symbols.choice(
        Condition.atLeast(value, Poly.ZERO), value, symbols.pure("unsigned", value));
  }

  /** Whether a value is computed from an element of an array, or from what is not followed. */
  boolean isSumOfData(Poly value) {
    return value
        .atoms()
        .filter(each -> !each.poly().equals(value))
        .map(symbols::meaning)
        .anyMatch(
            each ->
                each instanceof Symbol.Unknown
                    || each instanceof Symbol.Pure
                    || (each instanceof Symbol.Load load
                        && !load.address().subscripts().stream().allMatch(Poly::isConstant)));
  }

  Poly convert(Poly value, CType from, CType.Integral to) {
    if (!(from instanceof CType.Integral source)) {
      return symbols.unknown();
    } else if (to.bytes() < 4 && !source.equals(to)) {
      boolean fits =
          value.isConstant()
              && value.constant() >= 0
              && value.constant() <= (to.bytes() == 0 ? 1 : Byte.MAX_VALUE);
      return fits ? value : symbols.pure("narrowed to " + to.bytes() + to, value);
    }
    boolean narrows = to.bytes() < source.bytes();
    long limit =
        to.bytes() > Integer.BYTES
            ? HUGE
            : to.unsigned() ? 1L << Integer.SIZE : 1L << (Integer.SIZE - 1);
    Condition low =
        !source.unsigned() && (narrows || to.unsigned())
            ? Condition.atLeast(value, Poly.of(to.unsigned() ? 0 : -limit))
            : Condition.always();
    Condition high =
        narrows || (source.unsigned() && !to.unsigned() && to.bytes() == source.bytes())
            ? Condition.less(value, Poly.of(limit))
            : Condition.always();
    return low.and(high).is(true)
        ? value
        : symbols.choice(low.and(high), value, symbols.pure("converted to " + to, value));
  }

  /** The operands already have the type of the result. */
  Poly apply(Operator operator, Poly left, Poly right, CType.Integral type) {
    try {
      return exact(operator, left, right, type.unsigned())
          .orElseGet(() -> symbols.pure(operator.toString(), left, right));
    } catch (Declined tooLarge) {
      return symbols.unknown();
    }
  }

  private Optional<Poly> exact(Operator operator, Poly left, Poly right, boolean unsigned) {
    Optional<Long> number = Optional.of(right.constant()).filter(each -> right.isConstant());
    Optional<Long> divisor = number.filter(each -> each > 0);
    Optional<Long> power =
        number.filter(each -> each >= 0 && each < Integer.SIZE).map(each -> 1L << each);
    return switch (operator) {
      case ADD ->
          Optional.of(left.plus(right))
              .filter(sum -> !unsigned || sum.constant() <= Integer.MAX_VALUE);
      case SUBTRACT -> Optional.of(unsigned ? wrapped(left.minus(right)) : left.minus(right));
      case MULTIPLY ->
          Optional.of(left.times(right))
              .filter(
                  product ->
                      !unsigned
                          || (product.isConstant() && product.constant() <= Integer.MAX_VALUE)
                          || product.terms().values().stream()
                              .allMatch(each -> each <= MAX_UNSIGNED_FACTOR));
      case DIVIDE -> divisor.map(each -> symbols.quotient(left, each));
      case REMAINDER ->
          Optional.of(number.isPresent() ? symbols.pure("%", left, right) : remainder(left, right));
      case SHIFT_LEFT ->
          power.flatMap(each -> exact(Operator.MULTIPLY, left, Poly.of(each), unsigned));
      case SHIFT_RIGHT ->
          power.map(
              each ->
                  symbols.choice(
                      Condition.atLeast(left, Poly.ZERO),
                      symbols.quotient(left, each),
                      symbols.pure(operator.toString(), left, right)));
      default -> Optional.empty();
    };
  }

  /** That by a variable is linear for up to two periods, which is what a periodic stencil needs. */
  private Poly remainder(Poly left, Poly right) {
    Poly any = symbols.pure("%", left, right);
    if (left.atoms()
            .anyMatch(
                each ->
                    !(symbols.meaning(each) instanceof Symbol.Load load
                        && load.address().subscripts().stream().allMatch(Poly::isConstant)))
        || left.terms().keySet().stream().anyMatch(product -> product.size() > 1)) {
      return any;
    }
    Condition near =
        Condition.atLeast(left, Poly.ZERO).and(Condition.atLeast(right.times(2), left));
    Poly wrapped =
        symbols.choice(Condition.less(left, right.times(2)), left.minus(right), Poly.ZERO);
    return symbols.choice(near, symbols.choice(Condition.less(left, right), left, wrapped), any);
  }

  static Condition compare(Operator operator, Poly left, Poly right) {
    return switch (operator) {
      case LESS -> Condition.less(left, right);
      case GREATER -> Condition.less(right, left);
      case AT_MOST -> Condition.atLeast(right, left);
      case AT_LEAST -> Condition.atLeast(left, right);
      case EQUAL -> Condition.equal(left, right);
      default -> Condition.equal(left, right).not();
    };
  }
}
