package org.dxter.internal.c.parallel;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Rewriting;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/**
 * A rectangular nest of two loops, in which an iteration only depends on those above it and to its
 * left. Each thread takes a band of rows, and stays one tile of columns behind the band above.
 */
final class Wavefront {
  /** With fewer, threads wait longer at both ends, and with more they meet more often. */
  private static final int TILES_PER_BAND = 4;

  /** One loop of the nest, in terms of the memory before the nest. */
  private record Axis(
      String name, CandidateLoop candidate, Variable index, Poly first, long step, Poly trips) {
    static Axis of(String name, CandidateLoop candidate, CandidateLoop nest, Rewriting before) {
      Variable index =
          candidate
              .index()
              .filter(each -> !nest.isLiveAfter(each))
              .orElseThrow(() -> new Declined("its index is unusual or is used afterwards"));
      Poly step = requireNonNull(candidate.iteration().steps().get(index));
      Rewriting atStart =
          Rewriting.of(candidate.symbols, Map.of(candidate.iteration().counter(), Poly.ZERO));
      Poly first = before.poly(atStart.poly(candidate.iteration().value(index)));
      Poly trips = before.poly(candidate.trips());
      if (!step.isConstant()
          || !first.atoms().allMatch(nest::canSay)
          || !trips.atoms().allMatch(nest::canSay)) {
        throw new Declined("it is not rectangular");
      }
      return new Axis(name, candidate, index, first, step.constant(), trips);
    }

    boolean declaresIndex() {
      return candidate.loop().start().declared().contains(index);
    }
  }

  private final Axis rows;
  private final Axis columns;
  private final Independence terms;

  /**
   * Examines a loop and the one that is all of its body.
   *
   * @throws Declined if they are no such nest
   */
  Wavefront(CandidateLoop outer, CandidateLoop inner, boolean exact) {
    rows = Axis.of("row", outer, outer, Rewriting.of(outer.symbols, Map.of()));
    columns =
        Axis.of("column", inner, outer, Rewriting.after(outer.symbols, outer.iteration().head()));
    terms = new Scoping(outer, new LoopDependences(outer, inner), exact).decide(false);
    if (!terms.sharing().entrySet().stream().allMatch(e -> serves(e.getKey(), e.getValue()))) {
      throw new Declined("a thread's copy would have to last along a row");
    }
  }

  /** A thread turns to other rows between two tiles of one. */
  private boolean serves(Footprint footprint, Sharing sharing) {
    if (sharing instanceof Sharing.Reduction e
        && e.accumulation().isOrdered(footprint.location().type())) {
      return !e.accumulation().isExtremum()
          && footprint
              .location()
              .variable()
              .filter(each -> each.kind() != Variable.Kind.REGISTER)
              .isPresent();
    }
    return sharing instanceof Sharing.Private e
        ? !e.first()
            && !e.last()
            && rows.candidate()
                .ever(footprint.inOneIteration(columns.candidate().iteration().counter()).exposed())
                .isEmpty()
        : !(sharing instanceof Sharing.Linear);
  }

  Independence terms() {
    return terms;
  }

  Stmt.Loop inner() {
    return columns.candidate().loop();
  }

  /** The index that a {@code parallel for} would make private by itself. */
  List<String> privateIndex() {
    return rows.declaresIndex() ? List.of() : List.of(rows.index().name());
  }

  /** What the threads need to know of the nest. */
  String declarations() {
    Listing code = new Listing(0);
    for (Axis each : List.of(rows, columns)) {
      code.line(
          "const long dxt_%ss = %s;"
              .formatted(each.name(), rows.candidate().code().of(each.trips())));
      code.line(
          "const long dxt_first_%s = %s;"
              .formatted(each.name(), rows.candidate().code().of(each.first())));
    }
    code.line("const long dxt_bands = DXT_MIN(DXT_THREADS, dxt_rows);");
    code.line(
        "const long dxt_tiles = DXT_MAX(1, DXT_MIN(%d * dxt_bands, dxt_columns));"
            .formatted(TILES_PER_BAND));
    return code.toString();
  }

  /** What each thread runs, from the text of the nest's body. */
  String code(String body) {
    Listing code = new Listing(0);
    code.open("");
    code.line("long dxt_step, dxt_band, dxt_row, dxt_column;");
    code.open("for (dxt_step = 0; dxt_step < dxt_bands + dxt_tiles - 1; dxt_step++)");
    code.line("#pragma omp for schedule(static)");
    // The first thread gets the lowest rows, which it is likely to have from other loops.
    code.open(
        rows.step() > 0
            ? "for (dxt_band = 0; dxt_band < dxt_bands; dxt_band++)"
            : "for (dxt_band = dxt_bands - 1; dxt_band >= 0; dxt_band--)");
    code.line("const long dxt_tile = dxt_step - dxt_band;");
    code.line("const long dxt_row_end = dxt_rows * (dxt_band + 1) / dxt_bands;");
    code.line("const long dxt_column_end = dxt_columns * (dxt_tile + 1) / dxt_tiles;");
    code.line("if (dxt_tile < 0 || dxt_tile >= dxt_tiles) continue;");
    openPart(code, rows, "band");
    if (rows.candidate().maySetErrno()) {
      code.line("dxt_next_round(&dxt_own, dxt_row);");
    }
    openPart(code, columns, "tile");
    return code
        + body.replaceAll("(?m)(?<!\\\\\n)^(?=.)", " ".repeat(10))
        + "\n        }\n      }\n    }\n  }\n}";
  }

  private void openPart(Listing code, Axis axis, String part) {
    String name = axis.name();
    code.open(
        "for (dxt_%s =  dxt_%1$ss * dxt_%s / dxt_%2$ss; dxt_%1$s < dxt_%1$s_end; dxt_%1$s++)"
            .formatted(name, part));
    Variable index = axis.index();
    String value = "dxt_first_%s %s %sdxt_%1$s";
    code.line(
        (axis.declaresIndex() ? new CodePrinter().declaration(index) : index.name())
            + " = "
            + value.formatted(
                name,
                axis.step() > 0 ? "+" : "-",
                Math.abs(axis.step()) == 1 ? "" : Math.abs(axis.step()) + " * ")
            + ";");
    if (inner().body().allExpressions().noneMatch(new CExpr.Use(index)::equals)) {
      code.line("(void)" + index.name() + ";");
    }
  }
}
