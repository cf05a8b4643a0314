package org.dxter.internal.elemental;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.Verdict;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.generate.Bundle;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.generate.Generator;
import org.dxter.internal.dla.generate.Harness;
import org.dxter.internal.dla.generate.Routine;
import org.dxter.internal.dla.generate.Settings;
import org.dxter.internal.dla.generate.Subject;
import org.dxter.internal.dla.generate.Target;
import org.dxter.internal.dla.generate.Tuning;
import org.dxter.internal.dla.generate.Workshop;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.Simulator;
import org.dxter.internal.dla.store.Profile;

/** The distributed target: C++ in Elemental's API, on MPI. */
public final class Elemental implements Target {
  static final String BLOCK = "nb";

  private static final Workshop.Tool MPICXX =
      new Workshop.Tool("MPICXX", "mpicxx", "libopenmpi-dev");
  private static final Workshop.Tool MPIRUN = new Workshop.Tool("MPIRUN", "mpirun", "openmpi-bin");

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
        return new Alignments(graph).conflict();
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
  public String workers(KnowledgeBase knowledge) {
    return Headers.grid(knowledge.parameter("r"), knowledge.parameter("c"));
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
  public Profile tune(KnowledgeBase knowledge, Workshop workshop) {
    long ranks = ranks(knowledge);
    Harness.prepareProbes(workshop);
    compile(Optional.empty(), workshop, "tune.cpp -O3 -DNDEBUG");
    Workshop.Run run = launch(workshop, ranks, List.of("" + knowledge.parameter("r")), Map.of());
    return Tuning.fit(
        name(), Harness.finished(run), Maps.toMap(List.of("r", "c"), knowledge::parameter));
  }

  @Override
  public Map<String, String> runtime() {
    String parts =
        "core scalars failure messages grid layout workspace matrix strided exchange redistribute"
            + " entrywise equilibrate sums blas kernels triangular agreement local redundant"
            + " permutation lu scatter";
    Stream<String> headers = Splitter.on(' ').splitToStream(parts).map(p -> "El/" + p + ".hpp");
    return Bundle.files(
        "elemental/runtime", Stream.concat(Stream.of("El.hpp"), headers).toArray(String[]::new));
  }

  /** Without a grid of the user's, the default cluster and two small grids. */
  @Override
  public List<Settings> libraryMachines(Settings settings) {
    if (settings.parameters().containsKey("r")) {
      return List.of(settings);
    }
    Settings small = settings.fallback(Settings.SIZE, SMALL_MACHINE_SIZE);
    return List.of(
        settings,
        small.parameter("r", 1).parameter("c", 2),
        small.parameter("r", 2).parameter("c", 2));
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
  public ListMultimap<String, Verdict> verifyNative(
      List<Generated> generated, Optional<String> installation, Workshop workshop) {
    // With many routines, optimizing them takes longer than it saves.
    String flags = generated.size() > 1 ? "-O0" : "-O1";
    List<Subject> subjects = build(generated, installation, workshop, "verify.cpp " + flags);
    ListMultimap<String, Verdict> verdicts = LinkedListMultimap.create();
    for (int[] grid : GRIDS) {
      Workshop.Run run =
          launch(workshop, (long) grid[0] * grid[1], List.of("" + grid[0]), Map.of());
      verdicts.putAll(Harness.verdicts(subjects, "grid " + grid[0] + "x" + grid[1], run));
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
      List<Generated> generated, Optional<String> library, List<String> peers, Workshop workshop) {
    if (library.isPresent()) {
      throw new Refusal("target elemental's library is all headers, so there is none to race");
    }
    long ranks = ranks(generated.get(0).knowledge());
    build(
        generated,
        Optional.empty(),
        workshop,
        "bench.cpp -O3 -DNDEBUG " + Harness.type(generated.get(0)));
    return each -> {
      // Candidates are compared on the grid for which they were ranked.
      Map<String, String> grid =
          Harness.hasRivals(generated, each)
              ? Map.of("DXT_GRID_HEIGHT", "" + each.parameter("r"))
              : Map.of();
      return Harness.finished(
          launch(
              workshop, ranks, Harness.benchArguments(generated, each, RACE_FLOPS, peers), grid));
    };
  }

  /** The ranks of a timed run. */
  private static long ranks(KnowledgeBase knowledge) {
    long ranks = knowledge.parameter("r") * knowledge.parameter("c");
    int cores = Runtime.getRuntime().availableProcessors();
    if (ranks > cores) {
      throw new Refusal(
          "a timed run needs a core for each of its "
              + ranks
              + " ranks, but there are "
              + cores
              + "; use a smaller --grid");
    }
    return ranks;
  }

  private List<Subject> build(
      List<Generated> generated, Optional<String> installation, Workshop workshop, String driver) {
    List<Subject> subjects = new ArrayList<>();
    StringBuilder includes = new StringBuilder();
    for (Generated each : generated) {
      String suffix = Subject.suffix(generated, subjects.size());
      String function = new ElementalPrinter(each, suffix).function();
      subjects.add(new Subject(each.seed().name(), "dxter::" + function, each));
      workshop.write(Map.of("dxter/" + function + ".hpp", Headers.single(each, suffix)));
      includes.append("#include \"dxter/").append(function).append(".hpp\"\n");
    }
    Harness.prepare(subjects, workshop);
    workshop.write(Map.of("generated.hpp", includes.toString()));
    compile(installation, workshop, driver);
    return subjects;
  }

  private void compile(Optional<String> installation, Workshop workshop, String driver) {
    workshop.requireLibrary(MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
    workshop.write(installation.isEmpty() ? runtime() : Map.of());
    workshop.write(
        Bundle.files(
            "elemental/drivers",
            "verify.cpp",
            "bench.cpp",
            "tune.cpp",
            "operands.hpp",
            "products.hpp",
            "scalapack.hpp"));
    workshop.compile(
        MPICXX, driver + " -std=c++17 -o driver " + installation.orElse("") + " -lopenblas -ldl");
  }

  private static Workshop.Run launch(
      Workshop workshop, long ranks, List<String> arguments, Map<String, String> variables) {
    List<String> command = new ArrayList<>(List.of("-n", "" + ranks, "./driver"));
    command.addAll(arguments);
    return workshop.run(
        MPIRUN,
        command,
        ImmutableMap.<String, String>builder().putAll(LAUNCH).putAll(variables).buildOrThrow());
  }
}
