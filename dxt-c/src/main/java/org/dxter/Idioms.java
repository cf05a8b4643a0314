package org.dxter;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.dxter.internal.c.idioms.Catalogue;
import org.dxter.internal.c.idioms.Coverage;
import org.dxter.internal.c.project.Project;
import org.dxter.internal.c.project.Rewrite;
import org.dxter.internal.c.source.Compilation;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Linkage;
import org.dxter.internal.c.source.Parser;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;

/**
 * Finds memory-access idioms in C files: stream, transpose, gather, scatter, reduction, stencil,
 * and any that are added as text. It is immutable, and threads may share it.
 */
public final class Idioms {
  private final List<Source> patterns;
  private final List<String> flags;
  private final List<Path> coverage;

  private Idioms(List<Source> patterns, List<String> flags, List<Path> coverage) {
    this.patterns = List.copyOf(patterns);
    this.flags = List.copyOf(flags);
    this.coverage = List.copyOf(coverage);
  }

  /** A finder of the six idioms that come with dxter. */
  public static Idioms standard() {
    return new Idioms(List.of(), List.of(), List.of());
  }

  /** Adds the idioms of a {@code .dxt} file, or of all those in a folder. */
  public Idioms knowledge(Path path) {
    List<Source> more = DxterException.guard(() -> Settings.DEFAULT.knowledge(path).knowledge());
    return new Idioms(ImmutableList.copyOf(Iterables.concat(patterns, more)), flags, coverage);
  }

  /** Sets the compiler's flags, such as {@code -D} and {@code -I}. */
  public Idioms flags(List<String> compilerFlags) {
    return new Idioms(patterns, compilerFlags, coverage);
  }

  /** Ranks what is found by some {@code .gcov} files, or folders of them. */
  public Idioms coverage(List<Path> gcov) {
    return new Idioms(patterns, flags, gcov);
  }

  /** The occurrences in some files and folders, and in their headers. */
  public List<Occurrence> find(List<Path> files) {
    return find(CProject.of(files));
  }

  /**
   * The occurrences in the order of the files and their lines or, with coverage, the hottest first.
   */
  public List<Occurrence> find(CProject project) {
    return Analyses.run(() -> occurrences(project.compilations(flags)));
  }

  private List<Occurrence> occurrences(List<Compilation> compilations) {
    Catalogue catalogue = Catalogue.of(patterns);
    Coverage runs = new Coverage(coverage);
    Map<Path, Map<Integer, Long>> counts = new HashMap<>();
    Set<Occurrence> found = new LinkedHashSet<>();
    for (Compilation compilation : compilations) {
      Unit unit = new Parser(compilation).read(new Linkage());
      for (Catalogue.Find each : catalogue.in(unit)) {
        Path file = Project.shown(unit, each.mark());
        Long count =
            coverage.isEmpty()
                ? null
                : counts
                    .computeIfAbsent(file, key -> runs.of(key).orElse(Map.of()))
                    .getOrDefault(each.line(), 0L);
        found.add(
            new Occurrence(
                "" + file,
                each.line(),
                each.function(),
                each.idiom(),
                count,
                count == null ? null : runs.share(count)));
      }
    }
    if (!coverage.isEmpty()
        && compilations.stream().allMatch(each -> runs.of(each.file()).isEmpty())) {
      throw new Diagnostic("the gcov data is for none of these files");
    }
    return ImmutableList.sortedCopyOf(
        Comparator.comparing(each -> -Objects.requireNonNullElse(each.executions(), 0L)), found);
  }

  /** A file with a comment that names the idioms of each statement. Nothing is written. */
  public CSource annotate(Path file) {
    return annotate(Analyses.alone(file)).get(0);
  }

  /** The same for each file of a project, and then for each header that holds code of one. */
  public List<CSource> annotate(CProject project) {
    return Analyses.run(
        () -> {
          Catalogue catalogue = Catalogue.of(patterns);
          List<Edits> edits =
              project.compilations(flags).stream()
                  .map(each -> catalogue.annotate(new Parser(each).read(new Linkage())))
                  .toList();
          return Rewrite.ofComments(edits).sources().stream().map(CSource::new).toList();
        });
  }
}
