package org.dxter;

/**
 * What became of a loop nest.
 *
 * @param line where it starts
 * @param function the one that it is in
 * @param lifted whether calls replace it
 * @param detail the routines that it became, or why it is left
 */
public record LoopNest(int line, String function, boolean lifted, String detail) {}
