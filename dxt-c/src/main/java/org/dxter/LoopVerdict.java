package org.dxter;

/**
 * What became of a loop.
 *
 * @param changed whether it runs on threads or on a device
 * @param detail how, or why it is left
 */
public record LoopVerdict(String file, int line, String function, boolean changed, String detail) {}
