package org.dxter;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.dxter.internal.c.source.RewrittenSource;

/** A C file with additions. Every byte of the original is in it. It is immutable. */
public final class CSource {
  private final RewrittenSource result;

  CSource(RewrittenSource result) {
    this.result = result;
  }

  static List<RewrittenSource> results(Collection<CSource> sources) {
    return sources.stream().map(each -> each.result).toList();
  }

  /** The original or, for a file of kernels, where it belongs beside the originals. */
  public Path file() {
    return result.place();
  }

  /** Whether it is only included, and not compiled by itself. */
  public boolean isHeader() {
    return result.header();
  }

  /** The text. A file that is not in UTF-8 has none, and can only be written. */
  public String text() {
    return DxterException.guard(result::text);
  }

  /** Writes it whole or not at all, to any file but the original. */
  public void write(Path file) {
    DxterException.run(() -> result.write(file));
  }

  /**
   * Writes some texts to files, whose folders are created, and then others in place of their
   * originals. Nothing is written if one of those files is an original, or cannot be a file.
   */
  public static void writeAll(Map<Path, CSource> files, Collection<CSource> inPlace) {
    DxterException.run(
        () ->
            RewrittenSource.writeAll(
                Maps.transformValues(files, each -> each.result), results(inPlace)));
  }

  /** Writes it to {@link #file}, unless that has this text. */
  public void overwriteOriginal() {
    DxterException.run(result::writeInPlace);
  }
}
