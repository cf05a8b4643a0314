package org.dxter.internal.c.calls;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/**
 * Some equations as an ordinary seed, and what its names stand for in the program.
 *
 * @param scalars the values of the scalar operands, which no statement of the seed changes
 */
public record BoundSeed(
    String name,
    CType.Real type,
    Map<String, Poly> sizes,
    Map<String, CExpr> scalars,
    List<Operand> operands,
    List<String> statements,
    List<Piece.Equation> equations) {

  /**
   * A matrix, the way round in which it is stored.
   *
   * @param read whether its values before the seed matter
   * @param kept whether those after it do
   */
  record Operand(
      String name, String type, MatrixFactor factor, boolean read, boolean written, boolean kept) {
    View view() {
      return factor.view();
    }

    boolean isOnes() {
      return factor.form() == MatrixFactor.Form.ONES;
    }
  }

  /** As a {@code .dxt} file holds it. */
  public String text() {
    List<String> legend = new ArrayList<>();
    Maps.filterEntries(sizes, each -> !each.getKey().equals("" + each.getValue()))
        .forEach((size, value) -> legend.add(size + " is " + value));
    Maps.filterEntries(scalars, each -> !each.getKey().equals("" + each.getValue()))
        .forEach((scalar, value) -> legend.add(scalar + " is " + value));
    for (Operand each : operands) {
      String place = each.isOnes() ? " is all ones" : " starts at " + each.view().first().element();
      legend.add(
          each.name()
              + place
              + (each.written() && !each.kept() ? ", and is not needed afterwards" : ""));
    }
    return legend.stream().map(line -> "# " + line + "\n").collect(joining()) + declaration("");
  }

  /** The operation alone, with a trait for the vectors of ones. */
  String declaration(String ones) {
    Stream<String> parameters =
        Stream.concat(
            scalars.keySet().stream().map(scalar -> scalar + ": scalar real"),
            operands.stream()
                .map(each -> each.name() + ": " + each.type() + (each.isOnes() ? ones : "")));
    return parameters.collect(joining(",\n    ", "operation " + name + "(\n    ", ") {\n"))
        + statements.stream().map(line -> "  " + line + "\n").collect(joining())
        + "}\n";
  }

  /** The sizes to search at, given a guess for those that only a run decides. */
  Map<String, Long> estimates(long guess) {
    return Maps.toMap(
        sizes.keySet(), size -> Math.max(1, requireNonNull(sizes.get(size)).known().orElse(guess)));
  }
}
