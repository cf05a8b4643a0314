package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * An unblocked routine on whole blocks of a few rows, in double precision. With constant sizes and
 * its results in arrays of its own, the compiler unrolls it and keeps those in registers.
 *
 * @param order the block size, which all its sizes have but at the ends of the loops around it
 */
record UnrolledRoutine(Loop routine, int order) {
  private static final int LARGEST = 8;

  /** Only general results can be copied whole. */
  static Optional<UnrolledRoutine> of(Loop routine) {
    List<Double> orders =
        Unblocked.signature(routine).sizes().values().stream()
            .map(
                size ->
                    size instanceof Size.Part part && part.index() == 1
                        ? part.range().block().value()
                        : 0.0)
            .distinct()
            .toList();
    boolean fits =
        orders.size() == 1
            && orders.get(0) > 1
            && orders.get(0) <= LARGEST
            && routine.overwritten().stream()
                .allMatch(
                    x ->
                        x.type().is("matrix")
                            && x.type().sizes().stream().noneMatch(y -> y.constant().isPresent()));
    return fits
        ? Optional.of(new UnrolledRoutine(routine, orders.get(0).intValue()))
        : Optional.empty();
  }

  /** When a call can take it, given the call's sizes. */
  String test(List<String> sizes) {
    return sizes.stream().map(size -> size + " == " + order).collect(joining(" && "));
  }

  /** The function takes what the routine does, but for the sizes. */
  Listing definition(String name, Unblocked.Language language) {
    Unblocked.Signature signature = Unblocked.signature(routine);
    Listing out = new Listing(0);
    String loops =
        "" + Unblocked.definition("static inline void " + name + "_loops", routine, language);
    out.verbatim(loops.replace("  for (", "  DXT_UNROLL for (").stripTrailing());
    List<String> parameters =
        new ArrayList<>(signature.takesDiagonal() ? List.of("bool unit") : List.of());
    List<String> arguments = new ArrayList<>();
    signature.sizes().keySet().forEach(size -> arguments.add("" + order));
    arguments.addAll(signature.takesDiagonal() ? List.of("unit") : List.of());
    List<String> results = new ArrayList<>();
    signature
        .operands()
        .forEach(
            (operand, value) -> {
              boolean written = routine.overwritten().contains(value);
              if (Matrices.isScalar(value.type())) {
                parameters.add("double " + operand);
                arguments.add(operand);
                return;
              }
              parameters.add((written ? "" : "const ") + "double *" + operand);
              parameters.add("dxt_int " + operand + "_ld");
              arguments.add(
                  written ? operand + "_own, " + order : operand + ", " + operand + "_ld");
              results.addAll(written ? List.of(operand) : List.of());
            });
    out.gap();
    String head = "DXT_UNROLLED static void " + name;
    out.open(head + "(" + Listing.wrap(parameters, ",", head.length() + 1) + ")");
    for (String result : results) {
      out.line("double %s_own[%s * %2$s];".formatted(result, order));
      out.line("dxt_move_square(%s, %s, %2$s_ld, %2$s_own, %1$s);".formatted(order, result));
    }
    out.line(name + "_loops(" + String.join(", ", arguments) + ");");
    results.forEach(
        x -> out.line("dxt_move_square(%s, %s_own, %1$s, %2$s, %2$s_ld);".formatted(order, x)));
    out.close();
    return out;
  }
}
