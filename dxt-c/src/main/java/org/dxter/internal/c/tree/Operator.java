package org.dxter.internal.c.tree;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An operator of C that has two operands and assigns nothing. It prints as C. */
public enum Operator {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  BIT_AND("&"),
  BIT_OR("|"),
  BIT_XOR("^"),
  AND("&&"),
  OR("||"),
  COMMA(","),
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">="),
  EQUAL("=="),
  UNEQUAL("!=");

  private final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  public static Optional<Operator> of(String symbol) {
    return Stream.of(values()).filter(each -> each.symbol.equals(symbol)).findAny();
  }

  public boolean isAny(Operator... choices) {
    return List.of(choices).contains(this);
  }

  /** Whether it compares by size, and not for equality. */
  public boolean isOrdering() {
    return isAny(LESS, AT_MOST, GREATER, AT_LEAST);
  }

  /** Whether it holds if its left operand is the greater. */
  public boolean isGreater() {
    return this == GREATER || this == AT_LEAST;
  }

  /** Whether it orders, and fails for equal operands. */
  public boolean isStrict() {
    return this == LESS || this == GREATER;
  }

  /** The ordering that says the same of its operands swapped. */
  public Operator mirrored() {
    return isGreater() ? (isStrict() ? LESS : AT_MOST) : (isStrict() ? GREATER : AT_LEAST);
  }

  @Override
  public String toString() {
    return symbol;
  }
}
