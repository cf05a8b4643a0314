package org.dxter;

/**
 * One of the operations that a seed's formulas are mapped to.
 *
 * @param depth how many of the seed's loops enclose it
 * @param formula what it computes, in the seed's own names
 * @param flops those of one run on real data, or for a loop those of all its runs
 */
public record MappedOperation(int depth, String operation, String formula, double flops) {}
