package org.dxter.internal.c.flow;

import java.util.Set;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Stmt;

/**
 * All that is known of a statement, in terms of the memory before it.
 *
 * @param exit memory wherever control leaves it
 * @param jumps the keywords by which control may leave it
 * @param goesOn when control reaches its end
 */
public record Behaviour(
    Trace trace, Store exit, Count count, Set<Stmt.Keyword> jumps, Condition goesOn) {}
