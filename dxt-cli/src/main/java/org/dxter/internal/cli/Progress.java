package org.dxter.internal.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar that appears on a terminal once a search has run for a while. */
final class Progress implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMillis(1500);
  private static final int WIDTH = 79;

  private final PrintWriter terminal;
  private final Optional<Duration> patience;
  private final long start = System.nanoTime();
  private @Nullable ProgressBar bar;

  /** Java cannot tell whether standard error is a terminal, so the launcher says. */
  Progress(PrintWriter err) {
    this(err, Optional.of(PATIENCE).filter(wait -> Boolean.getBoolean("dxter.terminal")));
  }

  /** Without patience to run out of, the bar never appears. */
  Progress(PrintWriter terminal, Optional<Duration> patience) {
    this.terminal = terminal;
    this.patience = patience;
  }

  synchronized void advance(int done, int total) {
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    if (bar == null
        && done < total
        && patience.filter(wait -> elapsed.compareTo(wait) >= 0).isPresent()) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("searching")
              .setInitialMax(total)
              .startsFrom(done, elapsed)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
              .build();
    }
    if (bar != null) {
      // A search may go on to a further batch of jobs.
      bar.maxHint(total).stepTo(done);
    }
  }

  private void draw(String line) {
    terminal.print("\r" + line);
    terminal.flush();
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      terminal.println();
    }
  }
}
