package org.dxter;

import org.jspecify.annotations.Nullable;

/**
 * A line that is an idiom.
 *
 * @param file as it was named
 * @param line where the statement starts
 * @param function the one that it is in
 * @param idiom the idiom's name
 * @param executions how often the line ran, or null without coverage data
 * @param share the part of all lines' executions that those are, from 0 to 1, or null likewise
 */
public record Occurrence(
    String file,
    int line,
    String function,
    String idiom,
    @Nullable Long executions,
    @Nullable Double share) {}
