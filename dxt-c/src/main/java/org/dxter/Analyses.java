package org.dxter;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dxter.internal.c.source.Nesting;
import org.dxter.internal.core.syntax.Diagnostic;

/** How the public classes start their work on C. */
final class Analyses {
  private Analyses() {}

  /** On a deep stack, and with refusals as the public exceptions. */
  static <T> T run(Supplier<T> work) {
    return DxterException.guard(() -> Nesting.withRoom(work));
  }

  /** For the methods that take one file, and have one result. */
  static CProject alone(Path file) {
    if (Files.isDirectory(file)) {
      throw new DxterException(new Diagnostic(file + ": is a folder; pass it as a CProject"));
    }
    return CProject.of(file).keepingHeaders();
  }

  /**
   * For the methods that take a list of paths, whose callers write each file on its own. They
   * change no header, and give no result for one.
   */
  static <T> List<T> ofFiles(
      List<Path> paths, Function<CProject, List<T>> command, Function<T, CSource> source) {
    return command.apply(CProject.of(paths).keepingHeaders()).stream()
        .filter(each -> !source.apply(each).isHeader())
        .toList();
  }
}
