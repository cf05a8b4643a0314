package org.dxter.internal.core.syntax;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The text of a rule or seed file, and the name that messages give it. */
public record Source(String name, String text) {
  private static final int MAX_BYTES = 1 << 20;

  public static Source read(Path file, String name) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new Diagnostic(name + ": no such file");
      }
      if (Files.size(file) > MAX_BYTES) {
        throw new Diagnostic(
            name + ": larger than the limit of 1 MiB; split it into several files");
      }
      return new Source(name, new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw Diagnostic.of(name + ": cannot be read", e);
    }
  }

  /** One file, or the {@code .dxt} files of a folder in order of their names. */
  public static List<Source> readAll(Path path, String name) {
    if (!Files.isDirectory(path)) {
      return List.of(read(path, name));
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(file -> file.getFileName().toString().matches("[^.].*\\.dxt"))
          .sorted()
          .map(file -> read(file, name + "/" + file.getFileName()))
          .toList();
    } catch (IOException e) {
      throw Diagnostic.of(name + ": cannot be listed", e);
    }
  }
}
