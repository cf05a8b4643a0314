package org.dxter;

import java.util.List;

/**
 * The best implementation that takes one decision otherwise than the winner does.
 *
 * @param cost in units of one real flop
 * @param decision what it does instead of what, and where
 * @param gained the rules that it then uses more often than the winner
 * @param lost those that it uses less often
 */
public record RunnerUp(double cost, String decision, List<String> gained, List<String> lost) {}
