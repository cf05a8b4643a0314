package org.dxter.internal.c.tree;

/** An operator of C that stands before its one operand and assigns nothing. It prints as C. */
public enum Prefix {
  NEGATE("-"),
  NOT("!"),
  COMPLEMENT("~"),
  ADDRESS("&");

  private final String symbol;

  Prefix(String symbol) {
    this.symbol = symbol;
  }

  @Override
  public String toString() {
    return symbol;
  }
}
