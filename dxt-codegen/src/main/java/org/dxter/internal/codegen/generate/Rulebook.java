package org.dxter.internal.codegen.generate;

import org.dxter.internal.core.rules.Domain;

/** Whatever has rules of its own beside those in {@code knowledge-bases/dla}. */
public interface Rulebook {
  /** Its folder in {@code knowledge-bases}. */
  String folder();

  Domain domain();

  /** The block size that {@code --block} sets. */
  String mainBlock();
}
