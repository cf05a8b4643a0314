package org.dxter.internal.core.syntax;

/** A line of a rule or seed file. */
public record SourceLocation(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
