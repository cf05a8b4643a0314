package org.dxter.internal.core.search;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.dxter.internal.core.syntax.Diagnostic;

/** Runs independent jobs on all cores. */
public final class Parallel {
  private Parallel() {}

  /**
   * Jobs start in order. So that every run ends alike, it is the earliest failure that is thrown.
   */
  public static <T, R> List<R> map(List<T> jobs, Function<T, R> work, Search.Progress progress) {
    Map<Integer, R> results = new ConcurrentSkipListMap<>();
    SortedMap<Integer, Diagnostic> failures = new ConcurrentSkipListMap<>();
    AtomicInteger next = new AtomicInteger();
    AtomicInteger done = new AtomicInteger();
    jobs.parallelStream()
        .forEach(
            turn -> {
              if (failures.isEmpty()) {
                int job = next.getAndIncrement();
                try {
                  results.put(job, work.apply(jobs.get(job)));
                  progress.advance(done.incrementAndGet(), jobs.size());
                } catch (Diagnostic diagnostic) {
                  failures.put(job, diagnostic);
                }
              }
            });
    if (!failures.isEmpty()) {
      throw failures.values().iterator().next();
    }
    return List.copyOf(results.values());
  }
}
