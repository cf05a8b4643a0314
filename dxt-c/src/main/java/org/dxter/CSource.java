package org.dxter;

import java.nio.file.Path;
import org.dxter.internal.c.source.Result;

/** A C file with additions. Every byte of the original is in it. It is immutable. */
public final class CSource {
  private final Result result;

  CSource(Result result) {
    this.result = result;
  }

  /** The text. A file that is not in UTF-8 has none, and can only be written. */
  public String text() {
    return DxterException.guard(result::text);
  }

  /** Writes it whole or not at all, to any file but the original. */
  public void write(Path file) {
    DxterException.run(() -> result.write(file));
  }

  /** Writes it in place of the original. */
  public void overwriteOriginal() {
    DxterException.run(result::overwriteInput);
  }
}
