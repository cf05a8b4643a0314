package org.dxter.internal.c.calls;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.graph.Call;

/** Calls of CBLAS and LAPACKE, or of MKL. */
public record HostCalls(Mapping mapping) implements Backend {
  @Override
  public boolean takesAddresses() {
    return false;
  }

  /** A routine that goes by dot products skips nothing, and the code for gemv sees to the rest. */
  @Override
  public boolean formsEveryTerm(Piece.Equation equation) {
    boolean vector = equation.target().stored().view().columns().equals(Poly.ONE);
    return vector
        && (equation.solves()
            ? equation.chain().get(0).view().isRowMajor()
            : Backend.super.formsEveryTerm(equation));
  }

  @Override
  public List<String> routines(BoundSeed seed) {
    Listing trial = new Listing(0);
    print(seed, new Site(new Workspace(), trial, false));
    return Prelude.routines(trial.toString());
  }

  @Override
  public Optional<String> objection(BoundSeed seed) {
    String operations =
        mapping.calls(seed).solution().graph().nodes(Call.class).stream()
            .filter(call -> !call.isView() && !call.isFresh())
            .map(call -> Ascii.toLowerCase(call.operation().name()))
            .distinct()
            .collect(joining(" and "));
    return routines(seed).isEmpty()
        ? Optional.of("it is " + operations + ", which this library lacks, so a plain loop serves")
        : Optional.empty();
  }

  @Override
  public void print(BoundSeed seed, Site site) {
    mapping.print(
        seed,
        site.out(),
        operand ->
            new Pointer(site.workspace().address(operand), operand.view().down().bracketed()),
        (rows, columns) ->
            new Pointer(site.workspace().temporary(rows.times(columns)), columns.bracketed()));
  }
}
