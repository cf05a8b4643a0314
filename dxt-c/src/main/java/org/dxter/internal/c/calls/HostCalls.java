package org.dxter.internal.c.calls;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.dla.print.Listing;

/** Calls of CBLAS and LAPACKE, or of MKL. */
public record HostCalls(Mapping mapping) implements Backend {
  @Override
  public boolean takesAddresses() {
    return false;
  }

  @Override
  public Optional<String> objection(BoundSeed seed) {
    Listing trial = new Listing(0);
    print(seed, new Site(new Workspace(), trial, false));
    String operations =
        mapping.calls(seed).solution().graph().nodes(Call.class).stream()
            .filter(call -> !call.isView() && !call.isFresh())
            .map(call -> Ascii.toLowerCase(call.operation().name()))
            .distinct()
            .collect(joining(" and "));
    return Prelude.routines(trial.toString()).isEmpty()
        ? Optional.of("it is " + operations + ", which this library lacks, so a plain loop serves")
        : Optional.empty();
  }

  @Override
  public void print(BoundSeed seed, Site site) {
    new CallPrinter(mapping, seed.type(), site.out())
        .print(
            seed,
            operand ->
                new CallPrinter.Value(
                    site.workspace().address(operand), operand.view().down().bracketed()),
            (rows, columns) ->
                new CallPrinter.Value(
                    site.workspace().temporary(rows.times(columns)), columns.bracketed()));
  }
}
