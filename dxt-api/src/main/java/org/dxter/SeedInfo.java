package org.dxter;

import java.util.List;

/**
 * An operation that can be generated.
 *
 * @param definition its statements
 */
public record SeedInfo(String name, List<String> aliases, String definition) {}
