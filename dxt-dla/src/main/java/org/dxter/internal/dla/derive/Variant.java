package org.dxter.internal.dla.derive;

import java.util.List;
import java.util.Map;

/**
 * A blocked algorithm.
 *
 * @param invariant what each quadrant holds between iterations
 * @param prelude the scalings before the loop
 */
record Variant(
    Course course, Map<Block, Polynomial> invariant, List<Update> prelude, List<Update> body) {}
