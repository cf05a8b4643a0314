package org.dxter.internal.elemental;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.generate.Probes;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.Simulator;

/** The distributed target: C++ in Elemental's API, on MPI. */
public final class Elemental
    implements Target, Target.NativeChecks, Target.Libraries, Target.Timing {
  static final String BLOCK = "nb";

  private static final Toolchain.Tool MPICXX =
      new Toolchain.Tool("MPICXX", "mpicxx", "libopenmpi-dev");
  private static final Toolchain.Tool MPIRUN =
      new Toolchain.Tool("MPIRUN", "mpirun", "openmpi-bin");

  /** The dissertation's small size, 5,000, is this fraction of its large one. */
  private static final int SMALL = 16;

  private static final double RACE_FLOPS = 2e11;
  private static final long SMALL_MACHINE_SIZE = 4000;
  private static final int[][] GRIDS = {{1, 1}, {1, 2}, {2, 2}, {2, 3}};

  /**
   * Ranks may outnumber cores, and then must yield while they wait. These are Open MPI's settings;
   * other implementations ignore them.
   */
  private static final ImmutableMap<String, String> LAUNCH =
      ImmutableMap.of(
          "OMP_NUM_THREADS", "1",
          "OPENBLAS_NUM_THREADS", "1",
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_rmaps_base_oversubscribe", "1",
          "OMPI_MCA_hwloc_base_binding_policy", "none",
          "OMPI_MCA_mpi_yield_when_idle", "1",
          "OMPI_MCA_pml", "ob1",
          "OMPI_MCA_btl", "self,vader");

  @Override
  public String name() {
    return "elemental";
  }

  @Override
  public Domain domain() {
    return new Matrices() {
      @Override
      public Map<String, Planner.Factory> planners() {
        return ImmutableMap.of(
            "sharing",
            (typing, cost) -> new Redistributions(typing, cost, true),
            "moves",
            (typing, cost) -> new Redistributions(typing, cost, false),
            "realignments",
            (typing, cost) -> new Realignments(typing));
      }

      @Override
      public Optional<String> objection(Graph graph) {
        return new Alignments(graph).conflict().or(() -> Unblocked.objection(graph));
      }
    };
  }

  @Override
  public String mainBlock() {
    return BLOCK;
  }

  @Override
  public Simulator.Factory simulator() {
    return SimulatedGrid::new;
  }

  @Override
  public String print(Generated generated) {
    return Headers.single(generated, "");
  }

  @Override
  public String header(Generated generated) {
    throw new Diagnostic("the code of target elemental is itself a header; write it with -o");
  }

  @Override
  public Settings alone(Settings settings) {
    return settings.parameter("r", 1).parameter("c", 1);
  }

  @Override
  public String libraryFile(Generated generated) {
    return Project.file(generated);
  }

  @Override
  public Profile tune(KnowledgeBase knowledge, Toolchain toolchain) {
    long ranks = ranks(knowledge);
    Driver.prepareProbes(toolchain);
    write(Probes.all(this, knowledge), toolchain);
    compile(Optional.empty(), toolchain, "tune.cpp -O3 -DNDEBUG");
    Toolchain.Run run = launch(toolchain, ranks, List.of(), Map.of());
    return Tuning.fit(name(), Driver.finished(run), Machines.counts(this, knowledge));
  }

  @Override
  public Map<String, String> runtime() {
    String parts =
        "core scalars host failure underway messages grid layout workspace matrix strided piece"
            + " exchange redistribute transit entrywise diagonal sums blas kernels part triangular"
            + " agreement local redundant permutation lu scatter";
    Stream<String> headers = Splitter.on(' ').splitToStream(parts).map(p -> "El/" + p + ".hpp");
    return ImmutableMap.<String, String>builder()
        .putAll(
            Bundle.files(
                "elemental/runtime",
                Stream.concat(Stream.of("El.hpp"), headers).toArray(String[]::new)))
        .put(Recursions.FILE, Recursions.text())
        .buildOrThrow();
  }

  /**
   * Without a grid of the user's, the default cluster and two small grids. Small grids in
   * ScaLAPACK's layout follow, and the last of them has the prices of the library that stands in
   * for it.
   */
  @Override
  public List<Settings> libraryMachines(Settings settings) {
    if (settings.parameters().containsKey("r")) {
      return List.of(settings, StandIn.machine(settings));
    }
    Settings small = settings.fallback(Settings.SIZE, SMALL_MACHINE_SIZE);
    Settings row = small.parameter("r", 1).parameter("c", 2);
    Settings square = small.parameter("r", 2).parameter("c", 2);
    return List.of(settings, row, square, StandIn.machine(row), StandIn.machine(square));
  }

  @Override
  public String layout(KnowledgeBase knowledge) {
    long block = knowledge.parameter(StandIn.BLOCK);
    return block == 1 ? "" : ", in cyclic blocks of " + block;
  }

  /** The sizes as given, and then each in turn made small, which makes another operand largest. */
  @Override
  public List<Map<String, Long>> libraryShapes(Generator machine, Program seed) {
    Map<String, Long> sizes = machine.sizes(seed);
    List<Map<String, Long>> shapes = new ArrayList<>(List.of(sizes));
    for (String name : sizes.size() > 1 ? sizes.keySet() : Set.<String>of()) {
      Map<String, Long> shape = new LinkedHashMap<>(sizes);
      shape.computeIfPresent(name, (key, large) -> Math.max(1, large / SMALL));
      shapes.add(shape);
    }
    return shapes;
  }

  @Override
  public Map<String, String> library(List<Routine> routines) {
    return Project.of(routines, runtime());
  }

  @Override
  public ListMultimap<String, CheckResult> verifyNative(
      List<Generated> generated, Optional<String> installation, Toolchain toolchain) {
    // With many routines, optimizing them takes longer than it saves.
    String flags = generated.size() > 1 ? "-O0" : "-O1";
    List<RoutineUnderTest> subjects =
        build(generated, installation, toolchain, "verify.cpp " + flags);
    ListMultimap<String, CheckResult> verdicts = LinkedListMultimap.create();
    for (int[] grid : GRIDS) {
      Toolchain.Run run =
          launch(toolchain, (long) grid[0] * grid[1], List.of("" + grid[0]), Map.of());
      verdicts.putAll(Driver.verdicts(subjects, "grid " + grid[0] + "x" + grid[1], run));
    }
    return verdicts;
  }

  @Override
  public Settings forBench(Settings settings) {
    return settings
        .fallback(Settings.SIZE, 3000)
        .fallback("r", 1)
        .fallback("c", Runtime.getRuntime().availableProcessors());
  }

  @Override
  public Function<Generated, String> bench(
      List<Generated> generated,
      Optional<String> library,
      List<String> peers,
      Toolchain toolchain) {
    if (library.isPresent()) {
      throw new Diagnostic("target elemental's library is all headers, so there is none to race");
    }
    long ranks = ranks(generated.get(0).knowledge());
    write(List.of(Probes.yardstick(generated.get(0))), toolchain);
    build(
        generated,
        Optional.empty(),
        toolchain,
        "bench.cpp -O3 -DNDEBUG " + Driver.type(generated.get(0)));
    return each -> {
      // Candidates are compared on the grid for which they were ranked.
      Map<String, String> grid =
          Driver.hasRivals(generated, each)
              ? Map.of("DXT_GRID_HEIGHT", "" + each.parameter("r"))
              : Map.of();
      return Driver.finished(
          launch(
              toolchain, ranks, Driver.benchArguments(generated, each, RACE_FLOPS, peers), grid));
    };
  }

  /** The ranks of a timed run. */
  private static long ranks(KnowledgeBase knowledge) {
    long ranks = knowledge.parameter("r") * knowledge.parameter("c");
    int cores = Runtime.getRuntime().availableProcessors();
    if (ranks > cores) {
      throw new Diagnostic(
          "a timed run needs a core for each of its "
              + ranks
              + " ranks, but there are "
              + cores
              + "; use a smaller --grid");
    }
    return ranks;
  }

  /** Lays out the code of some probes, and their table. */
  private static void write(List<Probes.Probe> probes, Toolchain toolchain) {
    toolchain.write(
        ProbeTable.files(
            probes,
            (code, suffix) -> {
              String function = new ElementalPrinter(code, suffix).function();
              String file = "dxter/" + function + ".hpp";
              toolchain.write(Map.of(file, Headers.single(code, suffix)));
              return new ProbeTable.Function("dxter::" + function, "#include \"" + file + "\"");
            }));
  }

  private List<RoutineUnderTest> build(
      List<Generated> generated,
      Optional<String> installation,
      Toolchain toolchain,
      String driver) {
    List<RoutineUnderTest> subjects = new ArrayList<>();
    StringBuilder includes = new StringBuilder();
    for (Generated each : generated) {
      String suffix = RoutineUnderTest.suffix(generated, subjects.size());
      String function = new ElementalPrinter(each, suffix).function();
      subjects.add(new RoutineUnderTest(each.seed().name(), "dxter::" + function, each));
      toolchain.write(Map.of("dxter/" + function + ".hpp", Headers.single(each, suffix)));
      includes.append("#include \"dxter/").append(function).append(".hpp\"\n");
    }
    Driver.prepare(subjects, toolchain);
    toolchain.write(Map.of("generated.hpp", includes.toString()));
    compile(installation, toolchain, driver);
    return subjects;
  }

  private void compile(Optional<String> installation, Toolchain toolchain, String driver) {
    toolchain.requireLibrary(MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
    toolchain.write(installation.isEmpty() ? runtime() : Map.of());
    toolchain.write(
        Bundle.files(
            "elemental/drivers",
            "verify.cpp",
            "bench.cpp",
            "tune.cpp",
            "operands.hpp",
            "blocks.hpp",
            "scalapack.hpp"));
    toolchain.compile(
        MPICXX, driver + " -std=c++17 -o driver " + installation.orElse("") + " -lopenblas -ldl");
  }

  static Toolchain.Run launch(
      Toolchain toolchain, long ranks, List<String> arguments, Map<String, String> variables) {
    List<String> command = new ArrayList<>(List.of("-n", "" + ranks, "./driver"));
    command.addAll(arguments);
    return toolchain.run(
        MPIRUN,
        command,
        ImmutableMap.<String, String>builder().putAll(LAUNCH).putAll(variables).buildOrThrow());
  }
}
