package org.dxter;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.dla.explain.Explainer;
import org.dxter.internal.dla.generate.Build;
import org.dxter.internal.dla.generate.Generator;
import org.dxter.internal.dla.generate.ProjectFolder;
import org.dxter.internal.dla.generate.Routine;
import org.dxter.internal.dla.generate.Target;
import org.dxter.internal.dla.store.Space;

/**
 * Routines for several seeds, as a CMake project. Each routine holds the winners for several
 * shapes, and picks among them at run time.
 */
public final class Library {
  private final Target target;
  private final Space space;
  private final List<Routine> routines;

  /** Recalls what it can from the library in a folder. */
  Library(Session session, Optional<Path> earlier, String... seeds) {
    target = session.target();
    String build = Build.of(target);
    space =
        earlier
            .map(folder -> Space.load(folder.resolve(ProjectFolder.SPACE), build))
            .orElseGet(() -> Space.empty(build));
    List<String> names = seeds.length == 0 ? List.of(Generator.LIBRARY) : List.of(seeds);
    routines = Routine.all(target, session.settings(), names, space, session.progress());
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
    return new Regeneration(
        ImmutableMap.copyOf(Maps.transformValues(routines(), List::size)),
        space.searched(),
        space.current().size() - space.searched(),
        routines.stream()
            .map(Routine::first)
            .filter(first -> update.written().contains(target.libraryFile(first)))
            .flatMap(first -> change(first.seed().name()).stream())
            .toList(),
        update.written(),
        update.deleted(),
        space.complaint().stream().toList());
  }

  private Map<String, String> files() {
    Map<String, String> files = new LinkedHashMap<>(target.library(routines));
    files.put(ProjectFolder.SPACE, space.text(false));
    return files;
  }

  private Optional<Regeneration.Change> change(String seed) {
    Map<Space.Entry, Space.Entry> earlier = new LinkedHashMap<>();
    space.current().stream()
        .filter(now -> now.seed().equals(seed))
        .forEach(now -> space.before(now).ifPresent(then -> earlier.put(now, then)));
    List<String> now = rules(earlier.keySet());
    List<String> then = rules(earlier.values());
    return earlier.entrySet().stream()
        .max(
            Comparator.comparing(
                pair -> Math.abs(Math.log(pair.getKey().cost() / pair.getValue().cost()))))
        .map(
            pair ->
                new Regeneration.Change(
                    seed,
                    pair.getKey().shape(),
                    pair.getValue().cost(),
                    pair.getKey().cost(),
                    Explainer.surplus(now, then),
                    Explainer.surplus(then, now)));
  }

  private static List<String> rules(Collection<Space.Entry> searches) {
    return searches.stream()
        .flatMap(each -> each.derivation().stream())
        .map(Solution.Line::rule)
        .toList();
  }
}
