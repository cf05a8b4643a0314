package org.dxter.internal.c.lift;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.calls.Backend;
import org.dxter.internal.c.calls.Check;
import org.dxter.internal.c.calls.Checkpoint;
import org.dxter.internal.c.calls.RangeChecks;

/**
 * When the data of a region is tested. Most tests come before anything is written. One that reads a
 * result must wait for it, and all that is written until then is copied first.
 *
 * @param first the tests that come before all groups
 */
record Plan(List<Check> first, List<Group> groups, Checkpoint checkpoint) {
  /** A seed or another piece, and the tests that follow it. */
  record Group(List<Piece> pieces, List<Check> then) {}

  /** For a region whose data is on the host, which also serves for estimates. */
  static Plan of(Region region) {
    return of(region, false);
  }

  static Plan of(Region region, boolean resident) {
    Backend backend = region.backend();
    List<Check> first = new ArrayList<>();
    List<Group> groups = new ArrayList<>();
    List<Piece> done = new ArrayList<>();
    int undone = 0;
    for (List<Piece> pieces : region.groups()) {
      Check before = RangeChecks.before(pieces, region.precision(), backend, resident);
      boolean waits =
          done.stream()
              .flatMap(piece -> piece.steps().stream())
              .anyMatch(
                  step -> before.reads(region.nestOf(step).access(step.target()).storage().base()));
      if (!before.isEmpty()) {
        (waits ? groups.get(groups.size() - 1).then() : first).add(before);
      }
      undone = waits ? done.size() : undone;
      done.addAll(pieces);
      Check after = RangeChecks.after(pieces, region.precision(), backend, resident);
      groups.add(new Group(pieces, new ArrayList<>(after.isEmpty() ? List.of() : List.of(after))));
      boolean fails = backend.mayFail() && pieces.get(0) instanceof Piece.Equation;
      undone = fails || !after.isEmpty() ? done.size() : undone;
    }
    // A test in one problem of a batch comes after all that is done for the problem before.
    undone = undone > 0 && region.batch().isPresent() ? done.size() : undone;
    return new Plan(first, groups, Checkpoint.of(done.subList(0, undone), region::nestOf));
  }

  private Stream<Check> checks() {
    return Stream.concat(first.stream(), groups.stream().flatMap(group -> group.then().stream()));
  }

  boolean scans() {
    return checks().anyMatch(check -> !check.scanned().isEmpty());
  }

  /** The words that its scans and copies move. */
  double words(long guess) {
    return checks().mapToDouble(check -> check.words(guess)).sum() + 2 * checkpoint.words(guess);
  }
}
