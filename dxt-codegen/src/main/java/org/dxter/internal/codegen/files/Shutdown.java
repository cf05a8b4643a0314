package org.dxter.internal.codegen.files;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** Looks after unfinished work if Ctrl-C or a signal ends the JVM before this is closed. */
final class Shutdown implements AutoCloseable {
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook;

  private Shutdown(Consumer<CountDownLatch> action) {
    hook = new Thread(() -> action.accept(closed));
    unlessEnding(() -> Runtime.getRuntime().addShutdownHook(hook));
  }

  /** The JVM runs an action before it ends. */
  static Shutdown running(Runnable action) {
    return new Shutdown(closed -> action.run());
  }

  /** The JVM waits, so this is for work that takes moments. */
  static Shutdown postponed() {
    return new Shutdown(Uninterruptibles::awaitUninterruptibly);
  }

  @Override
  public void close() {
    closed.countDown();
    unlessEnding(() -> Runtime.getRuntime().removeShutdownHook(hook));
  }

  private static void unlessEnding(Runnable change) {
    try {
      change.run();
    } catch (IllegalStateException ending) {
      // The hooks have started, and this may be running in one of them.
    }
  }
}
