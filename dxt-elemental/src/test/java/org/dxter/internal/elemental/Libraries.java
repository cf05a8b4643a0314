package org.dxter.internal.elemental;

import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.store.SavedGraph;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Search;
import org.dxter.testing.Tools;

/** Builds libraries for tests, and prices their winners in the JVM. */
final class Libraries {
  private Libraries() {}

  static List<Routine> routines(Settings settings, List<String> seeds) {
    return Routine.all(
        new Elemental(), settings, seeds, SearchCache.empty(""), Search.Progress.SILENT);
  }

  /** Compiles a program against the library in a toolchain's folder, or skips the test. */
  static void compile(Toolchain toolchain, String program) {
    Tools.requireMpi();
    toolchain.compile(
        Tools.MPICXX,
        program + " -std=c++17 -Werror -Iinclude -Iruntime -o driver -lopenblas -ldl");
  }

  /**
   * A winner's cost in its library's model, with other values for some parameters and block sizes.
   */
  static double cost(
      Routine routine, Generated winner, Map<String, Double> machine, Map<String, Double> sizes) {
    Typing typing = Machines.with(routine.first().knowledge(), machine).typing();
    Graph graph =
        SavedGraph.of(winner.best().graph(), winner.knowledge().vocabulary()).restore(typing);
    return Costs.outermost(typing, sizes).total(graph);
  }
}
