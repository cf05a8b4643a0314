package org.dxter.internal.c.facts;

import java.util.List;

/**
 * What is known of a statement or of a function's body, in the words that are shown to the user.
 *
 * @param transformer the integers that it changes, and what holds of their new values
 * @param precondition what holds of the integers whenever it starts
 */
public record StatementFacts(
    int line,
    String function,
    boolean ofFunction,
    List<Effect> effects,
    String transformer,
    String precondition,
    List<Elements> regions,
    String operations,
    List<String> notes) {
  /** A read or a write, and whether it always takes place. */
  public record Effect(String location, boolean written, boolean sure) {}

  /** Those that meet some constraints: all of them if it is exact, and otherwise any. */
  public record Elements(String name, boolean written, boolean exact, String constraints) {}
}
