package org.dxter.internal.codegen.print;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** A sum of whole multiples of counters and sizes, and a constant, as indices are. */
public record Index(ImmutableMap<String, Integer> terms, int constant) {
  public static final Index ZERO = of(0);

  public static Index of(int constant) {
    return new Index(ImmutableMap.of(), constant);
  }

  public static Index of(String variable) {
    return new Index(ImmutableMap.of(variable, 1), 0);
  }

  public Index plus(Index other) {
    return plus(1, other);
  }

  public Index minus(Index other) {
    return plus(-1, other);
  }

  private Index plus(int factor, Index other) {
    Map<String, Integer> sum = new LinkedHashMap<>(terms);
    other.terms.forEach((name, count) -> sum.merge(name, factor * count, Integer::sum));
    return new Index(
        ImmutableMap.copyOf(Maps.filterValues(sum, count -> count != 0)),
        constant + factor * other.constant);
  }

  public Index plus(int number) {
    return plus(of(number));
  }

  public Index times(int factor) {
    return ZERO.plus(factor, this);
  }

  public boolean isConstant() {
    return terms.isEmpty();
  }

  public boolean isOne() {
    return equals(of(1));
  }

  /** As a factor of a product. */
  public String bracketed() {
    return terms.size() + (constant == 0 ? 0 : 1) > 1 ? "(" + this + ")" : toString();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    terms.entrySet().stream()
        .sorted(Comparator.comparing(term -> term.getValue() < 0))
        .forEach(
            term ->
                append(
                    text,
                    term.getValue(),
                    (Math.abs(term.getValue()) == 1 ? "" : Math.abs(term.getValue()) + " * ")
                        + term.getKey()));
    if (constant != 0 || terms.isEmpty()) {
      append(text, constant, "" + Math.abs(constant));
    }
    return text.toString();
  }

  private static void append(StringBuilder text, int sign, String term) {
    text.append(text.isEmpty() ? (sign < 0 ? "-" : "") : sign < 0 ? " - " : " + ").append(term);
  }
}
