package org.dxter.internal.blis;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.kernel.KernelFile;
import org.dxter.internal.codegen.kernel.KernelFunctions;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;

/** Prints the runtime's kernels: one file for each instruction set and element type. */
final class Microkernels {
  /** The runtime takes the first of these that the processor has. */
  static final ImmutableList<String> SETS = ImmutableList.of("avx512", "avx2", "neon", "portable");

  static final Target TARGET = FolderTarget.bundled("microkernels");

  // The seeds that dxt_table.h calls.
  private static final String ON_TILES =
      "pack-*n pack-*t multiply-panels multiply-n multiply-t dots-n solve-*n solve-*t"
          + " update-general update-symmetric-*";
  private static final String CONJUGATING =
      " pack-*c pack-*r multiply-c multiply-r dots-r solve-*c update-hermitian-*";
  private static final String ON_THE_DIAGONAL = "chol-* triinv-* trtrmm-l sides-* lu-any lu-nopiv";

  /** One file. The tile is absent if it is the usual one. */
  record Unit(String set, char type, Optional<Tile> tile) {
    String name() {
      return "dxt_" + set + "_" + type;
    }

    Settings settings() {
      Settings settings = Settings.DEFAULT.instructionSet(set).type(type);
      for (Map.Entry<String, Long> each : tile.map(Tile::shape).orElse(Map.of()).entrySet()) {
        settings = settings.parameter(each.getKey(), each.getValue());
      }
      return settings;
    }

    KnowledgeBase knowledge() {
      return new Loader(TARGET, settings()).load(List.of());
    }
  }

  /** They come from the built-in rules alone, and each takes a second or two. */
  private static final Map<Unit, Supplier<String>> TEXTS = new ConcurrentHashMap<>();

  private Microkernels() {}

  /** The flag to compile a file with. GCC's -O3 makes some kernels slower. */
  static String optimization(String file, String wish) {
    return file.matches("dxt_\\w+_[sdcz][.]c") ? wish.replace('3', '2') : wish;
  }

  /** For the machine that the rules of the target describe. */
  static Map<String, String> files(KnowledgeBase machine, List<String> sets) {
    List<Unit> units =
        sets.stream()
            .flatMap(
                set -> {
                  Optional<Tile> tile = tile(machine, set);
                  return "zcds".chars().mapToObj(type -> new Unit(set, (char) type, tile));
                })
            .toList();
    Iterator<String> texts =
        Parallel.map(units, Microkernels::recalled, Search.Progress.SILENT).iterator();
    Map<String, String> files = new LinkedHashMap<>();
    units.forEach(unit -> files.put(unit.name() + ".c", texts.next()));
    return files;
  }

  private static Optional<Tile> tile(KnowledgeBase machine, String set) {
    Tile wished = Tile.of(machine, "tile_vector");
    if (wished.vector() == 0) {
      return Optional.empty();
    }
    List<Tile> possible = Tile.candidates(new Unit(set, 'd', Optional.empty()).knowledge());
    if (possible.get(0).vector() == wished.vector() && !possible.contains(wished)) {
      throw new Diagnostic(
          "%s has no tile with %s; choose from %s"
              .formatted(set, wished.shape(), Lists.transform(possible, Tile::shape)));
    }
    return Optional.of(wished).filter(possible::contains);
  }

  /** The set that the runtime would choose where a toolchain's programs run. */
  static String running(Toolchain toolchain) {
    int wished = Math.max(0, SETS.indexOf(toolchain.variable("DXT_KERNELS")));
    Listing out = new Listing(0);
    out.line("#include <stdio.h>");
    out.open("int main(void)");
    for (String set : SETS.subList(wished, SETS.size())) {
      Spellings spellings =
          Spellings.of(new Unit(set, 'd', Optional.empty()).knowledge().typing()).forType('d');
      out.verbatim("#if " + spellings.text("isa_guard"));
      out.line("if (%s) return puts(\"%s\") < 0;".formatted(spellings.text("isa_test"), set));
      out.verbatim("#endif");
    }
    out.close();
    toolchain.write(Map.of("which_set.c", out.toString()));
    toolchain.compile(Toolchain.Tool.CC, "which_set.c -o which_set");
    return Driver.finished(toolchain.run("which_set", List.of(), Map.of())).strip();
  }

  static KernelFunctions trace(Generator generator, Program seed, KernelFile file) {
    Program winner = generator.best(seed, Search.Progress.SILENT).checked().best();
    return new KernelFunctions(winner, seed.name().replace('-', '_') + "_kernel", file, false);
  }

  private static String recalled(Unit unit) {
    return TEXTS.computeIfAbsent(unit, key -> Suppliers.memoize(() -> text(key))).get();
  }

  private static String text(Unit unit) {
    return text(
        unit,
        List.of(ON_TILES + (unit.settings().isComplex() ? CONJUGATING : ""), ON_THE_DIAGONAL),
        unit.name(),
        "table_foot");
  }

  /** A file with only one function of this name, which multiplies packed matrices. */
  static String product(Unit unit, String name) {
    return text(unit, List.of("multiply-panels"), name, "product_foot");
  }

  private static String text(Unit unit, List<String> groups, String name, String foot) {
    KnowledgeBase knowledge = unit.knowledge();
    // A file under the target's name counts as built in.
    Source sides =
        new Source(
            TARGET.name() + "/sides.dxt",
            "set tiles = (%s, %s)"
                .formatted(knowledge.parameter("panel_of_Ap"), knowledge.parameter("panel_of_Bp")));
    KernelFile file = new KernelFile(knowledge, unit.type(), "dxt");
    List<KernelFunctions> kernels = new ArrayList<>();
    for (String seeds : groups) {
      Settings settings =
          unit.settings()
              .knowledge(sides)
              .parameter("on_diagonal", seeds.equals(ON_THE_DIAGONAL) ? 1 : 0);
      Generator generator = new Generator(TARGET, settings, Splitter.on(' ').splitToList(seeds));
      generator.seeds().forEach(seed -> kernels.add(trace(generator, seed, file)));
    }
    Listing out = file.with(kernels);
    out.gap();
    out.verbatim(
        Spellings.of(knowledge.typing()).forType(unit.type()).with("table", name).text(foot));
    return out.toString();
  }
}
