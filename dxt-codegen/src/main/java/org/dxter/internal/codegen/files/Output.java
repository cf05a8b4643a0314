package org.dxter.internal.codegen.files;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import org.dxter.internal.core.syntax.Diagnostic;

/** Writes files whole or not at all. */
public final class Output {
  private Output() {}

  /** Refuses a place where no file can be. */
  public static void requireWritable(Path file) {
    if (Files.isDirectory(file)) {
      throw new Diagnostic(file + ": is a folder; name a file in it");
    } else if (!Files.exists(file.toAbsolutePath().resolveSibling(""))) {
      throw new Diagnostic(file + ": its folder does not exist; create it first");
    }
  }

  public static void write(Path file, String text) {
    write(file, text.getBytes(StandardCharsets.UTF_8));
  }

  public static void write(Path file, byte[] text) {
    requireWritable(file);
    if (Ascii.toLowerCase("" + file).endsWith(".dxt") && Files.exists(file)) {
      throw new Diagnostic(file + ": holds rules or seeds, and would be lost; name another file");
    }
    try {
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        // A device or a pipe can only be written in place.
        Files.write(file, text);
      } else {
        replace(Files.exists(file) ? file.toRealPath() : file, text);
      }
    } catch (IOException e) {
      throw Diagnostic.of(file + ": cannot be written", e);
    }
  }

  private static void replace(Path file, byte[] text) throws IOException {
    Path draft = file.resolveSibling(".dxter-" + UUID.randomUUID());
    try (Shutdown unused = Shutdown.postponed()) {
      replace(file, draft, text);
    }
  }

  private static void replace(Path file, Path draft, byte[] text) throws IOException {
    try {
      Files.write(draft, text);
      if (Files.exists(file)
          && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Writes texts under a folder, by their relative paths. */
  public static void writeAll(Path folder, Map<String, String> files) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new Diagnostic(folder + ": is a file; name a folder");
    }
    files.forEach(
        (name, text) -> {
          try {
            MoreFiles.createParentDirectories(folder.resolve(name));
          } catch (IOException e) {
            throw Diagnostic.of(folder + ": cannot be created", e);
          }
          write(folder.resolve(name), text);
        });
  }
}
