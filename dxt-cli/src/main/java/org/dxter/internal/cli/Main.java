package org.dxter.internal.cli;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.dxter.DxterException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code dxter} command. */
@Command(
    name = "dxter",
    description = "Generates dense linear algebra code from rules.",
    scope = CommandLine.ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    subcommands = {
      ListCommand.class,
      DeriveCommand.class,
      GenCommand.class,
      CheckCommand.class,
      VerifyCommand.class,
      BenchCommand.class,
      ExplainCommand.class,
      LibCommand.class,
      TuneCommand.class,
      LiftCommand.class,
      IdiomsCommand.class,
      AnalyzeCommand.class,
      ParallelizeCommand.class,
      OffloadCommand.class,
      AutoComplete.GenerateCompletion.class
    })
public final class Main {
  static final String EXAMPLES = "%nExamples:%n";
  static final int OK = 0;
  static final int CHECK_FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int BUG = 70;

  @Option(
      names = "--debug",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show stack traces.")
  boolean debug;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        run(
            new PrintWriter(System.out, false, StandardCharsets.UTF_8),
            new PrintWriter(System.err, true, StandardCharsets.UTF_8),
            arguments));
  }

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    Main main = new Main();
    int status =
        new CommandLine(main)
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .registerConverter(Path.class, Main::path)
            .setParameterExceptionHandler(Main::badUsage)
            .setExecutionStrategy(parsed -> main.execute(parsed, err))
            .setExecutionExceptionHandler((e, command, parsed) -> main.report(e, err))
            .execute(arguments);
    if (out.checkError()) {
      err.println("dxter: cannot write to standard output");
      return BAD_INPUT;
    }
    return status;
  }

  private static int badUsage(CommandLine.ParameterException problem, String[] arguments) {
    CommandLine command = problem.getCommandLine();
    command.getErr().println("dxter: " + problem.getMessage());
    if (problem instanceof CommandLine.UnmatchedArgumentException unknown
        && command.getCommand() instanceof SourceCommand
        && unknown.getUnmatched().stream().anyMatch(word -> word.matches("-([DIU].*|std=.*)"))) {
      command.getErr().println("The compiler's flags go after --.");
    }
    command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return BAD_INPUT;
  }

  private int execute(CommandLine.ParseResult parsed, PrintWriter err) {
    parsed.subcommands().forEach(Overwrites::refuse);
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (VirtualMachineError | LinkageError | AssertionError problem) {
      return report(problem, err);
    }
  }

  private static Path path(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new CommandLine.TypeConversionException(new DxterException(e).getMessage());
    }
  }

  private int report(Throwable problem, PrintWriter err) {
    Optional<String> cause =
        problem instanceof OutOfMemoryError
            ? Optional.of("out of memory; allow more, as in JAVA_TOOL_OPTIONS=-Xmx16g")
            : Optional.of(problem)
                .filter(DxterException.class::isInstance)
                .map(Throwable::getMessage);
    err.println("dxter: " + cause.orElse("internal error; --debug shows where"));
    if (debug) {
      problem.printStackTrace(err);
    }
    return cause.isPresent() ? BAD_INPUT : BUG;
  }

  /** The version in the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"dxter " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
