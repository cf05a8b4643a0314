package org.dxter;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.dla.generate.Output;
import org.dxter.internal.dla.generate.Routine;
import org.dxter.internal.dla.generate.Target;

/**
 * Routines for several seeds, as a CMake project. Each routine holds the winners for several
 * shapes, and picks among them at run time.
 */
public final class Library {
  private final Target target;
  private final List<Routine> routines;

  Library(Target target, List<Routine> routines) {
    this.target = target;
    this.routines = routines;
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
   * Writes the project into a folder, which is created. It replaces an earlier project there, but
   * no other file.
   */
  public void write(Path folder) {
    DxterException.run(() -> Output.writeProject(folder, target.library(routines)));
  }
}
