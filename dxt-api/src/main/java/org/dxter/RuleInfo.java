package org.dxter;

/**
 * A rule that a target uses.
 *
 * @param kind refinement, optimization, simplifier or conversion
 * @param instances how many instances its templates and phases give it
 * @param place its file and line
 */
public record RuleInfo(String name, String kind, int instances, String place) {}
