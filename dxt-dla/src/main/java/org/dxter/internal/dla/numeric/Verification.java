package org.dxter.internal.dla.numeric;

/** What came of running an implementation against its specification. */
public record Verification(Outcome outcome, String detail) {
  /** Whose fault it is, if anyone's. */
  public enum Outcome {
    RIGHT,
    WRONG,
    /** No sample data met what the seed assumes, which says nothing against the code. */
    UNTESTED
  }

  public boolean passed() {
    return outcome == Outcome.RIGHT;
  }

  public static Verification wrong(String why) {
    return new Verification(Outcome.WRONG, why);
  }
}
