package org.dxter.internal.c.offload;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.flow.SymbolPrinter;
import org.dxter.internal.c.parallel.CandidateLoop;
import org.dxter.internal.c.parallel.Hull;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.sets.Polyhedron;
import org.dxter.internal.c.sets.SetPrinter;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/** Some consecutive iterations of a loop, which the runtime chooses, and C that describes them. */
record Tile(CandidateLoop candidate) {
  private static final Atom FROM = Atom.parameter("from", CType.Integral.LONG);
  private static final Atom TO = Atom.parameter("to", CType.Integral.LONG);
  private static final Set<Atom> ENDS = Set.of(FROM, TO);

  SymbolPrinter code() {
    return candidate.code().with(FROM, "dxt_loop.from").with(TO, "dxt_loop.to");
  }

  /** What is true of every tile. */
  IntSet facts() {
    return candidate
        .sets()
        .of(
            Condition.atLeast(FROM.poly(), Poly.ZERO)
                .and(Condition.less(FROM.poly(), TO.poly()))
                .and(Condition.atLeast(candidate.trips(), TO.poly())));
  }

  private Condition iterations() {
    Poly counter = candidate.iteration().counter().poly();
    return Condition.atLeast(counter, FROM.poly()).and(Condition.less(counter, TO.poly()));
  }

  private boolean isHidden(List<Atom> product) {
    return !(product.size() == 1 && product.get(0).counter())
        && !product.stream().allMatch(atom -> ENDS.contains(atom) || candidate.canSay(atom));
  }

  /** Where a set of one iteration's may hold in the tile, as far as the host can tell. */
  IntSet ever(IntSet set) {
    return candidate.ever(set.and(iterations())).forSome(this::isHidden);
  }

  /** Where it is sure to. */
  IntSet surely(IntSet set) {
    return candidate.surely(set.and(iterations())).forAll(this::isHidden);
  }

  Optional<Hull> hull(IntSet region, Atom coordinate) {
    return Hull.of(candidate, region, coordinate, ENDS);
  }

  SetPrinter formulas() {
    return new SetPrinter(facts(), this::operand);
  }

  private String operand(List<Atom> product) {
    String text = code().operand(Poly.of(1, product));
    return ENDS.containsAll(product) ? text : "(long)" + text;
  }

  /** As a {@code dxt_range}. */
  String range(Hull hull) {
    SymbolPrinter code = code();
    return hull.pieces().stream()
        .filter(piece -> !facts().and(piece.condition()).isEmpty())
        .map(piece -> needed(piece, hull.coordinate()))
        .map(
            piece -> {
              List<String> tests =
                  code.of(piece.filter(each -> each.coefficient(hull.coordinate()) == 0));
              return "dxt_piece(%s, %s, %s)"
                  .formatted(
                      tests.isEmpty() ? "1" : String.join(" && ", tests),
                      hull.bound(piece, 1, code),
                      hull.bound(piece, -1, code));
            })
        .distinct()
        .reduce((a, b) -> "dxt_join(" + a + ", " + b + ")")
        .orElse("dxt_piece(0, 0, 0)");
  }

  /** Without the constraints that hold for every tile, or that follow from the others there. */
  private Polyhedron needed(Polyhedron piece, Atom coordinate) {
    Polyhedron kept = piece;
    for (Poly each : piece.notNegative()) {
      Polyhedron fewer =
          new Polyhedron(
              kept.zero(),
              kept.notNegative().stream().filter(other -> !other.equals(each)).toList());
      boolean bounded =
          !fewer.bounds(coordinate, 1).isEmpty() && !fewer.bounds(coordinate, -1).isEmpty();
      kept =
          bounded && facts().and(fewer.condition()).and(Condition.less(each, Poly.ZERO)).isEmpty()
              ? fewer
              : kept;
    }
    return kept;
  }
}
