package org.dxter;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.dla.numeric.CheckResult;

/**
 * The outcome of one check.
 *
 * @param subject what was checked: a rule instance, or the machine that an implementation ran on
 * @param detail what was run or, after a failure, what went wrong
 */
public record Verdict(String subject, boolean passed, String detail) {
  static Verdict of(CheckResult result) {
    return new Verdict(result.subject(), result.passed(), result.detail());
  }

  /** What a check in the JVM leaves open, if it met {@linkplain Dxter#addedPrimitives any}. */
  public static Optional<String> codeNotRun(List<String> primitives) {
    return primitives.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the code of %s was not run; 'dxter verify SEED --native' runs it"
                .formatted(String.join(", ", primitives)));
  }
}
