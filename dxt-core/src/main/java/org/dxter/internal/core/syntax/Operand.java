package org.dxter.internal.core.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import java.util.List;
import java.util.OptionalInt;

/** A named operand of an operation or a seed. */
public record Operand(String name, Spec type) {
  /**
   * A type as written. The base is a kind, as in {@code list[n] sorted}, or for a result an
   * expression over the operands, as in {@code L with sorted}.
   */
  public record Spec(Expr base, List<Expr> sizes, List<Expr> traits) {
    /** The base that matches every kind. */
    public static final String ANY = "any";

    /** The name of the size that is written 1. */
    public static final String ONE = "one";

    /** The value of a size that is written as a number. */
    public static OptionalInt constant(String size) {
      Integer value = size.equals(ONE) ? Integer.valueOf(1) : Ints.tryParse(size);
      return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }

    public String kind() {
      return base.toString();
    }

    @Override
    public String toString() {
      return base
          + (sizes.isEmpty() ? "" : sizes.toString())
          + traits.stream().map(trait -> " " + trait).collect(joining());
    }
  }

  /** The names of some operands' sizes, in order of first use. */
  public static List<String> sizes(List<Operand> operands) {
    return operands.stream()
        .flatMap(each -> each.type().sizes().stream())
        .flatMap(size -> size.names().stream())
        .distinct()
        .toList();
  }
}
