package org.dxter.internal.c.tree;

/** The bytes of a file that a statement takes. One inside a macro takes the whole macro call. */
public record Span(int start, int end, int line) {
  public boolean contains(Span other) {
    return start <= other.start && other.end <= end;
  }
}
