package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.SeedInfo;

/** One run of the command, in this JVM. */
record Cli(int status, String out, String err) {
  static final Path CHECKOUT = Path.of(System.getProperty("dxter.checkout"));

  /** The command in a JVM of its own. */
  static final List<String> JAVA =
      List.of(
          System.getProperty("java.home") + "/bin/java",
          "-XX:TieredStopAtLevel=1",
          "-cp",
          System.getProperty("java.class.path"),
          Main.class.getName());

  /** No library call computes these, so only the JVM's results can check them. */
  static final List<String> WITHOUT_PEER = List.of("sylvester", "lyapunov", "ldl-l", "ldl-u", "qr");

  static final List<String> PROGRAMS =
      List.of(
          "spd-solve",
          "eigen-reduction",
          "normal-equations",
          "kalman-update",
          "weighted-gram",
          "shared-products");

  /** The words of the line, and then paths, which may hold spaces. */
  static Cli run(String line, Object... more) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] arguments =
        Stream.concat(Stream.of(line.split(" ")), Stream.of(more).map(Object::toString))
            .filter(a -> !a.isEmpty())
            .toArray(String[]::new);
    int status = Main.run(new PrintWriter(out), new PrintWriter(err, true), arguments);
    return new Cli(status, out.toString(), err.toString());
  }

  /** Runs the command in a JVM of its own, with more variables in its environment. */
  static Cli spawn(Map<String, String> environment, String line)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(JAVA);
    command.addAll(List.of(line.split(" ")));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Cli(process.waitFor(), out, err);
  }

  /** The seeds of a library for which none are named, and which its ctest compares with LAPACK. */
  static List<SeedInfo> comparedSeeds(String target) {
    return Dxter.forTarget(target).seeds().stream()
        .filter(seed -> !PROGRAMS.contains(seed.name()) && !WITHOUT_PEER.contains(seed.name()))
        .toList();
  }

  static Path write(Path folder, String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A copy of a built-in rule or primitive under another name, with one thing changed. */
  static String mutant(String file, String start, String name, String from, String to)
      throws IOException {
    String text = Files.readString(CHECKOUT.resolve("knowledge-bases/" + file));
    String original = text.substring(text.indexOf(start)).split("\n\n")[0];
    assertThat(original).contains(from);
    return original.replace(start, start.split(" ")[0] + " " + name).replace(from, to) + "\n";
  }
}
