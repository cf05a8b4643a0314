package org.dxter.internal.c.tree;

/**
 * What a command made of a loop or a nest.
 *
 * @param function the one that it is in
 * @param detail how it is changed, or why it is left
 */
public record LoopReport(Span span, String function, boolean changed, String detail) {
  public int line() {
    return span.line();
  }
}
