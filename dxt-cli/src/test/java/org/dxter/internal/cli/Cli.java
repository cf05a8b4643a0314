package org.dxter.internal.cli;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One run of the command, in this JVM. */
record Cli(int status, String out, String err) {
  /** The command in a JVM of its own. */
  static final List<String> JAVA =
      List.of(
          System.getProperty("java.home") + "/bin/java",
          "-XX:TieredStopAtLevel=1",
          "-cp",
          System.getProperty("java.class.path"),
          Main.class.getName());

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
}
