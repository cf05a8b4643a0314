package org.dxter;

import java.nio.file.Path;
import java.util.List;
import org.dxter.internal.c.tree.LoopReport;

/**
 * What became of a loop.
 *
 * @param changed whether it runs on threads or on a device
 * @param detail how, or why it is left
 */
public record LoopVerdict(String file, int line, String function, boolean changed, String detail) {
  static List<LoopVerdict> of(Path file, List<LoopReport> reports) {
    return reports.stream()
        .map(
            each ->
                new LoopVerdict(
                    "" + file, each.line(), each.function(), each.changed(), each.detail()))
        .toList();
  }
}
