package org.dxter.internal.c.sets;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.jna.Pointer;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes isl's operations fail once a time is up. */
final class Watchdog {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(
          1,
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("dxter isl watchdog").build());

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final Libisl isl;
  private final Pointer context;
  private Future<?> alarm = Futures.immediateVoidFuture();
  private long round;

  Watchdog(Libisl isl, Pointer context) {
    this.isl = isl;
    this.context = context;
  }

  synchronized void start(Duration time) {
    stop();
    long mine = round;
    alarm = TIMER.schedule(() -> ring(mine), time.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The context may be freed after this. */
  synchronized void stop() {
    round++;
    alarm.cancel(false);
    isl.ctxResume(context);
  }

  private synchronized void ring(long started) {
    if (started == round) {
      isl.ctxAbort(context);
    }
  }
}
