package org.dxter.internal.c.tree;

/** Why a piece of a program is left as it is. This is an answer, and no error. */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Declined(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
