package org.dxter;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.nio.file.Path;
import java.util.List;
import org.dxter.internal.c.facts.Annotator;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Preconditions;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.project.Rewrite;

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

  /** Reads some files and folders, and gives nothing for the functions of their headers. */
  public List<Analyzed> analyze(List<Path> files) {
    return Analyses.ofFiles(files, this::analyze, Analyzed::annotated);
  }

  /**
   * Gives a result for each file, and then for each header that holds code of one. It takes the
   * calls in these files to be all the calls of the functions that they call.
   */
  public List<Analyzed> analyze(CProject project) {
    return Analyses.run(
        () -> {
          CProgram program = CProgram.of(project.compilations(flags));
          try (Analysis analysis = new Analysis(program)) {
            Preconditions preconditions = new Preconditions(analysis, program::isOnlyCalled);
            return analyzed(
                program.units().stream()
                    .map(unit -> new Annotator(analysis, preconditions, unit))
                    .toList());
          }
        });
  }

  private static List<Analyzed> analyzed(List<Annotator> units) {
    Rewrite rewrite = Rewrite.ofComments(units.stream().map(Annotator::edits).toList());
    SetMultimap<Path, Facts> facts = LinkedHashMultimap.create();
    for (Annotator unit : units) {
      for (Annotator.Note each : unit.notes()) {
        Path file = rewrite.at(unit.edits().unit(), each.offset()).input();
        facts.put(file, Facts.of(file, each.facts()));
      }
    }
    return rewrite.sources().stream()
        .map(
            each ->
                new Analyzed(each.input(), List.copyOf(facts.get(each.input())), new CSource(each)))
        .toList();
  }
}
