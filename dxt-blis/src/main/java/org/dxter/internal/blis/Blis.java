package org.dxter.internal.blis;

import com.google.common.base.Splitter;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.driver.ProbeTable;
import org.dxter.internal.codegen.driver.RoutineUnderTest;
import org.dxter.internal.codegen.driver.Tuning;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.generate.Probes;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.Simulator;

/** The threaded target: C in BLIS's style, around microkernels. */
public final class Blis implements Target, Target.NativeChecks, Target.Libraries, Target.Timing {
  private static final double RACE_FLOPS = 1e11;

  @Override
  public String name() {
    return "blis";
  }

  @Override
  public Domain domain() {
    return new Teams();
  }

  @Override
  public String mainBlock() {
    return "KC";
  }

  @Override
  public Simulator.Factory simulator() {
    return SimulatedTeam.FACTORY;
  }

  @Override
  public String print(Generated generated) {
    return Sources.single(generated, "");
  }

  @Override
  public String header(Generated generated) {
    BlisPrinter printer = new BlisPrinter(generated, "");
    Listing declarations = printer.declaration();
    if (generated.parameter("batch") != 0) {
      declarations.paragraph(new Batch(printer, generated.seed()).declaration());
    }
    return generated.header(List.of("#include \"dxt_blis.h\""), declarations);
  }

  @Override
  public Settings alone(Settings settings) {
    return settings.parameter("threads", 1);
  }

  @Override
  public String libraryFile(Generated generated) {
    return Project.file(generated);
  }

  @Override
  public Profile tune(KnowledgeBase knowledge, Toolchain toolchain) {
    long threads = knowledge.parameter("threads");
    Driver.prepareProbes(toolchain);
    String set = Microkernels.running(toolchain);
    Map<String, Long> measured = new HashMap<>(Map.of("threads", threads));
    TileRace.winner(set, toolchain).ifPresent(tile -> measured.putAll(tile.parameters()));
    KnowledgeBase tuned =
        Machines.with(Machines.with(knowledge, Map.of("tile_vector", 0)), measured);
    Map<String, String> files = runtime(tuned, List.of(set));
    // The probes do not tell sockets or shared caches apart.
    KnowledgeBase flat = Machines.with(tuned, Map.of("sockets", 1, "cache_sharers", 1));
    files.putAll(files(Probes.all(this, flat)));
    compile(files, "tune.cpp", "-O3", toolchain);
    return Tuning.fit(
        name(), Driver.finished(toolchain.run("driver", List.of(), threads(threads))), measured);
  }

  @Override
  public Map<String, String> runtime() {
    return runtime(new Loader(this, Settings.DEFAULT).load(List.of()), Microkernels.SETS);
  }

  /** Other printed files may share the folder, so it gets all leaves if it needs any. */
  @Override
  public Map<String, String> runtime(Generated generated) {
    Map<String, String> files = runtime(generated.knowledge(), Microkernels.SETS);
    files.putAll(Leaves.of(List.of(print(generated))).completed().files(Microkernels.SETS));
    return files;
  }

  /** With the kernels of only some instruction sets, and the leaves that some code calls. */
  static Map<String, String> runtime(
      KnowledgeBase knowledge, List<String> sets, Collection<String> code) {
    Map<String, String> files = Leaves.of(code).files(sets);
    files.putAll(runtime(knowledge, sets));
    return files;
  }

  /** The same without leaves. */
  static Map<String, String> runtime(KnowledgeBase knowledge, List<String> sets) {
    // The kernels take the longest to compile, so they come first.
    Map<String, String> files = new LinkedHashMap<>(Microkernels.files(knowledge, sets));
    files.putAll(sources());
    files.put(MachineHeader.NAME, MachineHeader.of(knowledge, sets));
    return files;
  }

  private static Map<String, String> sources() {
    return Bundle.files(
        "blis/runtime",
        "dxt_blis.h",
        "dxt_batch.c",
        "dxt_context.c",
        "dxt_diagonal.c",
        "dxt_entries.c",
        "dxt_entries.h",
        "dxt_extremes.c",
        "dxt_host.c",
        "dxt_internal.h",
        "dxt_kernels.c",
        "dxt_limits.c",
        "dxt_microkernels.h",
        "dxt_pack.c",
        "dxt_places.c",
        "dxt_pool.c",
        "dxt_quota.c",
        "dxt_room.c",
        "dxt_run.c",
        "dxt_solve.c",
        "dxt_sums_avx512.h",
        "dxt_table.h",
        "dxt_team.c",
        "dxt_typed.h",
        "dxt_typed_merge.h",
        "dxt_typed_numbers.h");
  }

  @Override
  public List<Settings> libraryMachines(Settings settings) {
    refuseBatches(settings, "lib");
    return LibraryCalls.machines(settings);
  }

  @Override
  public Optional<Settings> boundedMachine(Settings settings) {
    return Optional.of(LibraryCalls.boundedMachine(settings));
  }

  @Override
  public List<Map<String, Long>> libraryShapes(Generator machine, Program seed) {
    return LibraryCalls.shapes(machine, seed);
  }

  /** NumPy's arrays do by default. */
  @Override
  public boolean takesRows() {
    return true;
  }

  @Override
  public Settings inLibrary(Settings settings) {
    return settings.parameter("vector_leaves", 1);
  }

  @Override
  public Map<String, String> library(List<Routine> routines) {
    return Project.of(routines, Microkernels.SETS);
  }

  @Override
  public ListMultimap<String, CheckResult> verifyNative(
      List<Generated> generated, Optional<String> installation, Toolchain toolchain) {
    if (installation.isPresent()) {
      throw new Diagnostic("target blis has only its own runtime to build on");
    }
    List<RoutineUnderTest> subjects = build(generated, Map.of(), toolchain, "verify.cpp", "-O1");
    List<String> effort = List.of(generated.size() == 1 ? "thorough" : "brief");
    return Driver.verdicts(subjects, "threads", toolchain.run("driver", effort, threads(1)));
  }

  @Override
  public Settings forBench(Settings settings) {
    refuseBatches(settings, "bench");
    return settings
        .fallback(Settings.SIZE, 2000)
        .fallback("threads", Runtime.getRuntime().availableProcessors());
  }

  @Override
  public Function<Generated, String> bench(
      List<Generated> generated,
      Optional<String> library,
      List<String> peers,
      Toolchain toolchain) {
    // A built library runs in place of the generated code.
    String optimization = library.isPresent() ? "-O1 " : "-O3 ";
    Map<String, String> yardstick = files(List.of(Probes.yardstick(generated.get(0))));
    build(
        generated, yardstick, toolchain, "bench.cpp", optimization + Driver.type(generated.get(0)));
    return each -> {
      List<String> arguments = Driver.benchArguments(generated, each, RACE_FLOPS, peers);
      Map<String, String> variables = new HashMap<>(threads(each.parameter("threads")));
      // The peers' threads must stop spinning within the pause between two turns.
      variables.putAll(Map.of("KMP_BLOCKTIME", "10", "OPENBLAS_THREAD_TIMEOUT", "24"));
      library.ifPresent(file -> variables.put("DXT_LIBRARY", file));
      return Driver.finished(toolchain.run("driver", arguments, variables));
    };
  }

  private static void refuseBatches(Settings settings, String command) {
    if (settings.parameters().containsKey("batch")) {
      throw new Diagnostic(command + " does not take --batch for target blis");
    }
  }

  /** The same thread count for us and for every peer. */
  private static Map<String, String> threads(long count) {
    return Maps.toMap(
        Stream.of("DXT", "OMP", "OPENBLAS", "BLIS", "MKL")
            .map(name -> name + "_NUM_THREADS")
            .toList(),
        variable -> "" + count);
  }

  /** The code of some probes, and their table. */
  private static Map<String, String> files(List<Probes.Probe> probes) {
    Map<String, String> files = new LinkedHashMap<>();
    files.putAll(
        ProbeTable.files(
            probes,
            (code, suffix) -> {
              BlisPrinter printer = new BlisPrinter(code, suffix);
              files.put(printer.function() + ".c", Sources.single(code, suffix));
              return new ProbeTable.Function(
                  printer.function(), "extern \"C\" " + printer.prototype() + ";");
            }));
    return files;
  }

  private List<RoutineUnderTest> build(
      List<Generated> generated,
      Map<String, String> more,
      Toolchain toolchain,
      String driver,
      String flags) {
    Map<String, String> code = new LinkedHashMap<>(more);
    List<RoutineUnderTest> subjects = new ArrayList<>();
    Listing prototypes = new Listing(0);
    for (Generated each : generated) {
      String suffix = RoutineUnderTest.suffix(generated, subjects.size());
      BlisPrinter printer = new BlisPrinter(each, suffix);
      subjects.add(new RoutineUnderTest(each.seed().name(), printer.function(), each));
      prototypes.line(printer.prototype() + ";");
      code.put(printer.function() + ".c", Sources.single(each, suffix));
    }
    Map<String, String> files =
        runtime(
            generated.get(0).knowledge(), List.of(Microkernels.running(toolchain)), code.values());
    files.putAll(code);
    Driver.prepare(subjects, toolchain);
    toolchain.write(Map.of("generated.h", prototypes.toString()));
    compile(files, driver, flags, toolchain);
    return subjects;
  }

  /** Builds a driver with some C files. */
  private static void compile(
      Map<String, String> files, String driver, String flags, Toolchain toolchain) {
    // The driver's flags start with the level of optimization, which the C files share.
    String optimization = Splitter.on(' ').splitToList(flags).get(0);
    toolchain.write(files);
    toolchain.write(Bundle.files("blis/drivers", driver, "operands.hpp", "blocks.hpp"));
    List<String> sources =
        Stream.concat(
                Stream.of(driver), files.keySet().stream().filter(name -> name.endsWith(".c")))
            .toList();
    List<String> objects =
        Parallel.map(
            sources,
            name -> {
              if (name.equals(driver)) {
                toolchain.compile(Toolchain.Tool.CXX, "-c -std=c++17 " + flags + " " + name);
              } else {
                toolchain.compile(
                    Toolchain.Tool.CC,
                    "-c " + Microkernels.optimization(name, optimization) + " " + name);
              }
              return name.replaceFirst("\\.c(pp)?$", ".o");
            },
            Search.Progress.SILENT);
    toolchain.compile(
        Toolchain.Tool.CXX, String.join(" ", objects) + " -o driver -lm -pthread -ldl");
  }
}
