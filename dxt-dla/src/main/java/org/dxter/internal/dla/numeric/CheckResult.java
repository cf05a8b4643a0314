package org.dxter.internal.dla.numeric;

/**
 * The outcome of one check.
 *
 * @param subject what was checked: a rule instance, or the machine that an implementation ran on
 * @param detail what was run or, after a failure, what went wrong
 */
public record CheckResult(String subject, boolean passed, String detail) {}
