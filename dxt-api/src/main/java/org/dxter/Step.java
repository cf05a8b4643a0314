package org.dxter;

/**
 * One application of a rule in a derivation.
 *
 * @param depth how many loops enclose the place where the rule was applied
 * @param detail the instance: template arguments, block size and loop mode
 */
public record Step(int depth, String rule, String detail) {}
