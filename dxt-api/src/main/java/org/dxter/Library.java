package org.dxter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.dxter.internal.api.explain.Explainer;
import org.dxter.internal.codegen.files.ProjectFolder;
import org.dxter.internal.codegen.generate.Build;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;

/**
 * Routines for several seeds, as a CMake project. Each routine holds the winners for several
 * shapes, and picks among them at run time.
 */
public final class Library {
  private final Target target;
  private final SearchCache space;
  private final List<Routine> routines;
  private final SortedMap<String, SearchCache.Shipped> shipped = new TreeMap<>();

  /** Recalls what it can from the library in a folder. */
  Library(Session session, Optional<Path> earlier, String... seeds) {
    target = session.target();
    String build = Build.of(target);
    space =
        earlier
            .map(folder -> SearchCache.load(folder.resolve(ProjectFolder.SPACE), build))
            .orElseGet(() -> SearchCache.empty(build));
    List<String> names =
        new ArrayList<>(seeds.length == 0 ? List.of(Generator.LIBRARY) : List.of(seeds));
    if (target.libraries().takesRows()) {
      names.add(Generator.BY_ROWS);
    }
    routines =
        Routine.all(
            target,
            target.libraries().inLibrary(session.settings()),
            names,
            space,
            session.progress());
    routines.forEach(each -> shipped.put(each.first().seed().name(), each.shipped()));
    Parallel.map(
        routines.stream().flatMap(each -> each.code().stream()).toList(),
        Generated::checked,
        Search.Progress.SILENT);
  }

  /** The winners of each routine, by the name of its seed. */
  public Map<String, List<Implementation>> routines() {
    Map<String, List<Implementation>> winners = new LinkedHashMap<>();
    for (Routine routine : routines) {
      winners.put(
          routine.first().seed().name(),
          routine.winners().stream().map(Implementation::new).toList());
    }
    return Collections.unmodifiableMap(winners);
  }

  /**
   * Writes the project into a folder, which is created. Of an earlier project there it replaces the
   * files that differ, and it touches no file that dxter did not write.
   */
  public Regeneration write(Path folder) {
    ProjectFolder.Update update = DxterException.guard(() -> ProjectFolder.update(folder, files()));
    List<Regeneration.Change> changes = new ArrayList<>();
    List<String> added = new ArrayList<>();
    for (Routine routine : routines) {
      String seed = routine.first().seed().name();
      if (update.written().contains(target.libraries().libraryFile(routine.first()))) {
        change(seed).ifPresentOrElse(changes::add, () -> added.add(seed));
      }
    }
    return new Regeneration(
        update.first(),
        ImmutableMap.copyOf(Maps.transformValues(routines(), List::size)),
        space.searched(),
        space.recalled(),
        List.copyOf(changes),
        List.copyOf(added),
        List.copyOf(Sets.difference(space.routines().keySet(), shipped.keySet())),
        update.written(),
        update.deleted(),
        space.complaint().stream().toList());
  }

  private Map<String, String> files() {
    Map<String, String> files = new LinkedHashMap<>(target.libraries().library(routines));
    files.put(ProjectFolder.SPACE, space.text(shipped));
    return files;
  }

  private Optional<Regeneration.Change> change(String seed) {
    SearchCache.Shipped now = requireNonNull(shipped.get(seed));
    SearchCache.Shipped then = space.routines().get(seed);
    if (then == null) {
      return Optional.empty();
    }
    return Sets.intersection(now.costs().keySet(), then.costs().keySet()).stream()
        .map(
            shape ->
                new Regeneration.Change(
                    seed,
                    shape,
                    requireNonNull(then.costs().get(shape)),
                    requireNonNull(now.costs().get(shape)),
                    Explainer.surplus(now.rules(), then.rules()),
                    Explainer.surplus(then.rules(), now.rules())))
        .max(Comparator.comparing(change -> Math.abs(Math.log(change.after() / change.before()))));
  }
}
