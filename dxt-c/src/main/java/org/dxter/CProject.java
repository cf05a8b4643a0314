package org.dxter;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.project.Database;
import org.dxter.internal.c.project.Patch;
import org.dxter.internal.c.project.Project;
import org.dxter.internal.c.source.Compilation;
import org.dxter.internal.c.source.RewrittenSource;

/**
 * The C files of a project, each with its flags, and the headers in its folder. It is immutable.
 *
 * <pre>{@code
 * CProject project = CProject.of().compileCommands(Path.of("build/compile_commands.json"));
 * List<CSource> sources =
 *     Parallelizer.create().parallelize(project).stream().map(Parallelized::source).toList();
 * project.write(Path.of("threaded"), sources);
 * }</pre>
 */
public final class CProject {
  private final Project project;

  private CProject(Project project) {
    this.project = project;
  }

  /** Some C files, and all those in some folders. */
  public static CProject of(Path... filesAndFolders) {
    return of(List.of(filesAndFolders));
  }

  /** The same from a list. */
  public static CProject of(List<Path> filesAndFolders) {
    return new CProject(
        new Project(List.copyOf(filesAndFolders), Optional.empty(), List.of(), true));
  }

  /**
   * Takes each file's flags from a {@code compile_commands.json}, or from the one in a folder. A
   * project that names no file or folder has all its C files.
   */
  public CProject compileCommands(Path path) {
    Database database = DxterException.guard(() -> Database.read(path));
    return new CProject(
        new Project(project.named(), Optional.of(database), project.skipped(), project.headers()));
  }

  /** Leaves out a folder within it, such as that of an earlier result. */
  public CProject without(Path folder) {
    List<Path> skipped =
        ImmutableList.<Path>builder().addAll(project.skipped()).add(folder).build();
    return new CProject(
        new Project(project.named(), project.database(), skipped, project.headers()));
  }

  /** Changes no header, so that each rewritten file can be used alone. */
  public CProject keepingHeaders() {
    return new CProject(new Project(project.named(), project.database(), project.skipped(), false));
  }

  /** The folder that holds all that may be rewritten. */
  public Path root() {
    return DxterException.guard(() -> project.tree().root());
  }

  /** Makes a folder a copy of the project that has these texts. Nothing in it is deleted. */
  public void write(Path folder, Collection<CSource> sources) {
    DxterException.run(() -> project.tree().write(folder, CSource.results(sources)));
  }

  /**
   * The changes as a unified diff, for {@code patch -p1} or {@code git apply}. Its paths lead from
   * the working directory if the project is in that, and otherwise from {@link #root}.
   */
  public String patch(Collection<CSource> sources) {
    return DxterException.guard(() -> Patch.of(project.tree(), CSource.results(sources)).text());
  }

  /** Writes that to a file, which also works for sources that are not in UTF-8. */
  public void writePatch(Path file, Collection<CSource> sources) {
    DxterException.run(
        () -> {
          RewrittenSource.requireWritable(List.of(file), CSource.results(sources));
          Patch.of(project.tree(), CSource.results(sources)).write(file);
        });
  }

  /** For a command that only reads, or adds comments. */
  List<Compilation> compilations(List<String> flags) {
    return compilations(flags, Set.of(), true);
  }

  List<Compilation> compilations(List<String> flags, Set<String> done, boolean variants) {
    return project.compilations(new Project.Request(flags, done, variants));
  }
}
