package org.dxter;

import java.nio.file.Path;
import java.util.List;
import org.dxter.internal.c.facts.Annotator;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Preconditions;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.source.CCompiler;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.c.source.Unit;

/**
 * Works out what the functions and statements of a C program read, write and compute.
 *
 * <p>An {@code Analyzer} is immutable, and threads may share it. Bad input throws {@link
 * DxterException}, and a missing C compiler {@link MissingToolException}.
 */
public final class Analyzer {
  private final List<String> flags;

  /**
   * The facts about one file.
   *
   * @param facts in the order of the text
   * @param annotated the file with them as comments
   */
  public record Analyzed(Path file, List<Facts> facts, CSource annotated) {}

  private Analyzer(List<String> flags) {
    this.flags = List.copyOf(flags);
  }

  public static Analyzer create() {
    return new Analyzer(List.of());
  }

  /** Sets the compiler's flags, such as {@code -D} and {@code -I}. */
  public Analyzer flags(List<String> compilerFlags) {
    return new Analyzer(compilerFlags);
  }

  /** Takes the calls in these files to be all the calls of the functions that they call. */
  public List<Analyzed> analyze(List<Path> files) {
    return Analyses.run(
        () -> {
          CCompiler compiler = new CCompiler(flags);
          CProgram program = CProgram.of(files, compiler);
          try (Analysis analysis = new Analysis(program)) {
            Preconditions preconditions = new Preconditions(analysis, program::isOnlyCalled);
            return program.units().stream()
                .map(
                    unit ->
                        analyzed(
                            unit,
                            new Annotator(analysis, preconditions, unit, !compiler.takesC99())))
                .toList();
          }
        });
  }

  private static Analyzed analyzed(Unit unit, Annotator annotator) {
    return new Analyzed(
        unit.file(),
        annotator.facts().stream().map(each -> Facts.of(unit.file(), each)).toList(),
        new CSource(new RewrittenSource(unit.file(), annotator.text())));
  }
}
