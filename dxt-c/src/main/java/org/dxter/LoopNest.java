package org.dxter;

import org.dxter.internal.c.tree.LoopReport;

/**
 * What became of a loop nest.
 *
 * @param line where it starts
 * @param function the one that it is in
 * @param lifted whether calls replace it
 * @param detail the routines that it became, or why it is left
 */
public record LoopNest(int line, String function, boolean lifted, String detail) {
  static LoopNest of(LoopReport report) {
    return new LoopNest(report.line(), report.function(), report.changed(), report.detail());
  }
}
