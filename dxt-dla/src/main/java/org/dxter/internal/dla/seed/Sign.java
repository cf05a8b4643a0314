package org.dxter.internal.dla.seed;

/** What is known of a scalar, or of the eigenvalues of a matrix. */
enum Sign {
  POSITIVE,
  NEGATIVE,
  /** Real, and of either sign. */
  MIXED,
  /** Not known to be real. */
  NONE;

  boolean isDefinite() {
    return this == POSITIVE || this == NEGATIVE;
  }

  Sign times(Sign other) {
    return isDefinite() && other.isDefinite() ? (this == other ? POSITIVE : NEGATIVE) : plus(other);
  }

  Sign plus(Sign other) {
    return this == other ? this : this == NONE || other == NONE ? NONE : MIXED;
  }
}
