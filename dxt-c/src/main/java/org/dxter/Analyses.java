package org.dxter;

import java.util.function.Supplier;
import org.dxter.internal.c.source.Nesting;

/** How the public classes start their work on C. */
final class Analyses {
  private Analyses() {}

  /** On a deep stack, and with refusals as the public exceptions. */
  static <T> T run(Supplier<T> work) {
    return DxterException.guard(() -> Nesting.withRoom(work));
  }
}
