package org.dxter.internal.core.syntax;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A named operand of an operation or a seed. */
public record Operand(String name, Spec type) {
  /**
   * A type as written. The base is a kind, as in {@code list[n] sorted}, or for a result an
   * expression over the operands, as in {@code L with sorted}.
   */
  public record Spec(Expr base, List<String> sizes, List<Expr> traits) {
    /** The base that matches every kind. */
    public static final String ANY = "any";

    /** The name of the size that is written 1. */
    public static final String ONE = "one";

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
}
