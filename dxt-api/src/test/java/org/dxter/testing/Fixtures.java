package org.dxter.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.SeedInfo;

/** The files that tests read and write. */
public final class Fixtures {
  public static final Path CHECKOUT = Path.of(System.getProperty("dxter.checkout"));

  public static final List<String> PROGRAMS =
      List.of(
          "spd-solve",
          "eigen-reduction",
          "normal-equations",
          "kalman-update",
          "weighted-gram",
          "shared-products");

  private Fixtures() {}

  /** The seeds of a library for which none are named. */
  public static List<SeedInfo> librarySeeds(String target) {
    return Dxter.forTarget(target).seeds().stream()
        .filter(seed -> !PROGRAMS.contains(seed.name()))
        .toList();
  }

  /** A file of rules or seeds that the tests of several modules read. */
  public static Path sample(String name) {
    return CHECKOUT.resolve("dxt-api/src/test/resources").resolve(name);
  }

  public static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path write(Path folder, String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A copy of a built-in rule or primitive under another name, with one thing changed. */
  public static String mutant(String file, String start, String name, String from, String to) {
    String text = read(CHECKOUT.resolve("knowledge-bases/" + file));
    String original = text.substring(text.indexOf(start)).split("\n\n")[0];
    assertThat(original).contains(from);
    return original.replace(start, start.split(" ")[0] + " " + name).replace(from, to) + "\n";
  }

  /** The rule {@code chol-bad}, whose update has the wrong sign. */
  public static String wrongCholesky() {
    return mutant("dla/chol.dxt", "refinement chol-var3", "chol-bad", "A22 - tril", "A22 + tril");
  }
}
