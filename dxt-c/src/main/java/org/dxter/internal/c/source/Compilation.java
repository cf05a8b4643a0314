package org.dxter.internal.c.source;

import com.google.common.io.MoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A C file with the flags that it is compiled with.
 *
 * @param compilers all that give it the same code
 * @param label an identifier that no other compilation of the program has
 * @param selector a condition of the preprocessor that tells it from the file's later compilations
 * @param obstacles why nothing may be added to the file, or to a header
 */
public record Compilation(
    Path file,
    List<CCompiler> compilers,
    String label,
    Optional<String> selector,
    Function<SourceFile, Optional<String>> obstacles) {
  /** A file that stands alone. */
  public static Compilation of(Path file, CCompiler compiler) {
    return new Compilation(
        file, List.of(compiler), stem(file), Optional.empty(), each -> Optional.empty());
  }

  public static String stem(Path file) {
    return MoreFiles.getNameWithoutExtension(file).replaceAll("\\W", "_");
  }

  public CCompiler compiler() {
    return compilers.get(0);
  }
}
