package org.dxter.internal.dla.seed;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The operations that a seed's formulas have become.
 *
 * @param identities the names of those that rewrote the formulas
 * @param tempted whether an unstable identity would have fitted them
 * @param failures for each variable in which a pivot can be bad, what has failed then
 * @param outputs the operands that get a value before any statement reads them
 * @param triangles the variables that end as a triangle, such as a factor, whatever their kind
 */
public record Mapping(
    List<Line> lines,
    List<String> identities,
    boolean tempted,
    Map<String, String> failures,
    Set<String> triangles,
    Set<String> outputs) {
  /**
   * One operation, in the user's names.
   *
   * @param depth how many of the seed's loops enclose it
   * @param flops those of one run on real data, or of all the runs of a loop
   */
  public record Line(int depth, String operation, String formula, double flops) {}

  public double flops() {
    return lines.stream().filter(line -> line.depth() == 0).mapToDouble(Line::flops).sum();
  }
}
