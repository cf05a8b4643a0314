package org.dxter.internal.blis;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Follows the work that threads may be doing at one time. Two pieces that no wait keeps apart can
 * interleave in any way, so it is a race if one writes an entry that the other touches.
 */
final class Races {
  /** So many of the latest accesses are tried for a merger with the next. */
  private static final int RECENT = 8;

  /** What one thread or group does while the rest of its team goes on. */
  static final class Work {
    private final List<Access> accesses = new ArrayList<>();

    /** Single entries grow into blocks, so that an unblocked routine leaves few to compare. */
    private void note(Access access) {
      for (int at = accesses.size() - 1; at >= Math.max(0, accesses.size() - RECENT); at--) {
        Access earlier = accesses.get(at);
        Optional<Region> both = earlier.region().union(access.region());
        if (earlier.writes() == access.writes() && both.isPresent()) {
          accesses.remove(at);
          note(new Access(both.get(), access.writes(), access.step()));
          return;
        }
      }
      accesses.add(access);
    }
  }

  private record Access(Region region, boolean writes, String step) {}

  /** The unfinished work of a team. */
  private record Team(List<Work> shared, List<Work> tasks) {
    Team() {
      this(new ArrayList<>(), new ArrayList<>());
    }

    Iterable<Work> all() {
      return Iterables.concat(shared, tasks);
    }
  }

  private final Deque<Team> teams = new ArrayDeque<>(List.of(new Team()));
  private final Deque<Work> running = new ArrayDeque<>();
  private final Work late = new Work();

  /** Runs a piece of work, which stays unfinished until its team waits for it. */
  void handOut(boolean task, Runnable action) {
    Work work = new Work();
    (task ? teams.getFirst().tasks() : teams.getFirst().shared()).add(work);
    running.push(work);
    action.run();
    running.pop();
  }

  /** Runs what each thread does for itself. No wait ends that, since a thread may come late. */
  void handToEach(Runnable action) {
    running.push(late);
    action.run();
    running.pop();
  }

  /** Runs a piece of work on a team of its own. The group's next piece may follow at once. */
  void handToGroup(Runnable action) {
    handOut(
        false,
        () -> {
          teams.push(new Team());
          action.run();
          if (Streams.stream(teams.pop().all()).anyMatch(work -> !work.accesses.isEmpty())) {
            throw new Diagnostic("a group of threads goes on before its work is done");
          }
        });
  }

  void await(boolean all) {
    teams.getFirst().shared().clear();
    if (all) {
      teams.getFirst().tasks().clear();
    }
  }

  /** The innermost piece of work that is running. */
  Work current() {
    return running.getFirst();
  }

  void touch(Region region, boolean writes, String step) {
    if (region.isEmpty()) {
      return;
    }
    for (Team team : teams) {
      for (Work other : Iterables.concat(team.all(), List.of(late))) {
        for (Access access : running.contains(other) ? List.<Access>of() : other.accesses) {
          if ((writes || access.writes()) && region.overlaps(access.region())) {
            throw new Diagnostic(
                "no wait keeps threads in "
                    + step
                    + " from those that are still in "
                    + access.step());
          }
        }
      }
    }
    running.forEach(work -> work.note(new Access(region, writes, step)));
  }
}
