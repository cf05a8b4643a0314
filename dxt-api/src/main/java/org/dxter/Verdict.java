package org.dxter;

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
}
