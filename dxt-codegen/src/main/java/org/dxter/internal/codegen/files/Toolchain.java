package org.dxter.internal.codegen.files;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Diagnostic;

/** A temporary folder in which printed code is compiled and run. */
public final class Toolchain implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final Duration GRACE = Duration.ofSeconds(5);

  /**
   * The variable that names a command to run built programs with, if they are for another
   * processor.
   */
  public static final String EMULATOR = "DXTER_EMULATOR";

  /** A compiler or library that is not installed. */
  public static final class Missing extends Diagnostic {
    private static final long serialVersionUID = 1L;

    public Missing(String message) {
      super(message);
    }
  }

  /** How a program ended, and what it printed. */
  public record Run(int status, String output, String errors) {
    /** What it complained of, from a compiler's first error on. */
    public String complaint() {
      int error = errors.indexOf("error: ");
      String from = errors.substring(errors.lastIndexOf('\n', error) + 1);
      return from.lines().limit(8).collect(joining("\n")).strip();
    }
  }

  /**
   * A program, which an environment variable may replace.
   *
   * @param install the Debian package that has it
   */
  public record Tool(String variable, String fallback, String install) {
    public static final Tool CC = new Tool("CC", "cc", "gcc");
    public static final Tool CXX = new Tool("CXX", "c++", "g++");
  }

  private final Path folder;
  private final Map<String, String> environment;
  private final Set<Process> running = ConcurrentHashMap.newKeySet();
  private final Shutdown shutdown;
  private boolean closed;

  public Toolchain(Map<String, String> environment) {
    this.environment = environment;
    try {
      folder = Files.createTempDirectory("dxter-");
    } catch (IOException e) {
      throw Diagnostic.of("cannot create a temporary folder", e);
    }
    shutdown = Shutdown.running(this::close);
  }

  /** Where a file of this name lies. */
  public Path path(String name) {
    return folder.resolve(name);
  }

  public synchronized void write(Map<String, String> files) {
    requireOpen();
    Output.writeAll(folder, files);
  }

  /** The value of an environment variable, which is empty if it is not set. */
  public String variable(String name) {
    return environment.getOrDefault(name, "");
  }

  /** The words of an environment variable such as CFLAGS. */
  private List<String> words(String variable) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(variable(variable));
  }

  private Run compiler(Tool tool, String arguments) {
    List<String> command = new ArrayList<>(List.of("-Wall", "-Wextra", "-I."));
    command.addAll(Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(arguments));
    command.addAll(words(tool.equals(Tool.CC) ? "CFLAGS" : "CXXFLAGS"));
    command.addAll(arguments.startsWith("-c ") ? List.of() : words("LDFLAGS"));
    return run(tool, command, Map.of());
  }

  /** Compiles or links, with the user's CFLAGS, CXXFLAGS and LDFLAGS last. */
  public void compile(Tool tool, String arguments) {
    Run run = compiler(tool, arguments);
    if (run.status() != 0) {
      throw new Diagnostic("the printed code does not compile:\n" + run.complaint());
    }
  }

  /** Makes sure that a C header and a library can be found. */
  public void requireLibrary(Tool tool, String header, String library, String install) {
    String probe = tool.equals(Tool.CC) ? "probe.c" : "probe.cpp";
    write(Map.of(probe, "#include <" + header + ">\nint main(void) { return 0; }\n"));
    Run run = compiler(tool, probe + " -o probe -w -l" + library + " -lm");
    if (run.status() != 0) {
      throw new Missing(
          "cannot build with lib%s; install it (Debian: %s), or point CFLAGS, CXXFLAGS and LDFLAGS at it:\n%s"
              .formatted(library, install, run.complaint()));
    }
  }

  public Run run(Tool tool, List<String> arguments, Map<String, String> variables) {
    return run(tool, arguments, variables, folder);
  }

  /** The same in a folder of the user's, from which their relative paths lead. */
  public Run run(Tool tool, List<String> arguments, Map<String, String> variables, Path where) {
    List<String> named = words(tool.variable());
    List<String> command = new ArrayList<>(named.isEmpty() ? List.of(tool.fallback()) : named);
    command.addAll(arguments);
    try {
      return run(command, variables, where);
    } catch (IOException e) {
      throw new Missing(
          "cannot run '%s'; install it (Debian: %s), or name another in the variable %s"
              .formatted(command.get(0), tool.install(), tool.variable()));
    }
  }

  /**
   * Whether what is built here is for another processor, which has no libraries to compare with.
   */
  public boolean emulates() {
    return !words(EMULATOR).isEmpty();
  }

  /** Runs a program that was built here. */
  public Run run(String program, List<String> arguments, Map<String, String> variables) {
    List<String> command = new ArrayList<>(words(EMULATOR));
    command.add(folder.resolve(program).toString());
    command.addAll(arguments);
    try {
      return run(command, variables, folder);
    } catch (IOException e) {
      throw Diagnostic.of("cannot run the program that was built", e);
    }
  }

  private Run run(List<String> command, Map<String, String> variables, Path where)
      throws IOException {
    Path output = folder.resolve("stdout-" + UUID.randomUUID());
    Path errors = folder.resolve("stderr-" + UUID.randomUUID());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(where.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    builder.environment().putAll(variables);
    Process process = start(builder);
    try {
      process.getOutputStream().close();
      if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        return new Run(-1, "", "stopped after the limit of " + PATIENCE.toMinutes() + " minutes");
      }
      requireOpen();
      return new Run(process.exitValue(), text(output), text(errors));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Diagnostic("interrupted");
    } finally {
      stop(process);
    }
  }

  private synchronized Process start(ProcessBuilder builder) throws IOException {
    requireOpen();
    Process process = builder.start();
    running.add(process);
    return process;
  }

  /** A compiler or mpirun has children, and needs a moment to remove its own temporary files. */
  private void stop(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> family =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      family.forEach(ProcessHandle::destroy);
      process.onExit().completeOnTimeout(process, GRACE.toSeconds(), TimeUnit.SECONDS).join();
      family.forEach(ProcessHandle::destroyForcibly);
    }
    running.remove(process);
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw new Diagnostic("interrupted");
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }

  /** Stops what still runs, and deletes the folder. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    running.forEach(this::stop);
    try (shutdown) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw Diagnostic.of(folder + ": cannot be deleted", e);
    }
  }
}
