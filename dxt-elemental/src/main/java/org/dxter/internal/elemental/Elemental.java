package org.dxter.internal.elemental;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.Verdict;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.generate.Harness;
import org.dxter.internal.dla.generate.Library;
import org.dxter.internal.dla.generate.Settings;
import org.dxter.internal.dla.generate.Target;
import org.dxter.internal.dla.generate.Workshop;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.Simulator;

/** The distributed target: C++ in Elemental's API, on MPI. */
public final class Elemental implements Target {
  static final String BLOCK = "nb";

  private static final Workshop.Tool MPICXX =
      new Workshop.Tool("MPICXX", "mpicxx", "libopenmpi-dev");
  private static final Workshop.Tool MPIRUN = new Workshop.Tool("MPIRUN", "mpirun", "openmpi-bin");
  private static final double RACE_FLOPS = 2e11;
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
        return Map.of("redistributions", Redistributions::new);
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
    return new ElementalPrinter(generated).file();
  }

  @Override
  public Map<String, String> runtime() {
    return Library.files(
        "elemental/runtime",
        "El.hpp",
        "El/core.hpp",
        "El/matrix.hpp",
        "El/redistribute.hpp",
        "El/blas.hpp",
        "El/local.hpp");
  }

  @Override
  public List<Verdict> verifyNative(Generated generated, Workshop workshop) {
    build(generated, workshop, "verify.cpp", "-O1");
    List<Verdict> verdicts = new ArrayList<>();
    for (int[] grid : GRIDS) {
      Workshop.Run run = launch(workshop, (long) grid[0] * grid[1], List.of("" + grid[0]));
      verdicts.addAll(Harness.verdicts("grid " + grid[0] + "x" + grid[1], run));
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
  public String bench(Generated generated, List<String> peers, Workshop workshop) {
    long ranks = generated.parameter("r") * generated.parameter("c");
    int cores = Runtime.getRuntime().availableProcessors();
    if (ranks > cores) {
      throw new Refusal(
          "a race needs a core for each of its "
              + ranks
              + " ranks, but there are "
              + cores
              + "; use a smaller --grid");
    }
    build(generated, workshop, "bench.cpp", "-O3 -DNDEBUG");
    List<String> arguments = Harness.benchArguments(generated, RACE_FLOPS, peers);
    return Harness.finished(launch(workshop, ranks, arguments));
  }

  private static void build(Generated generated, Workshop workshop, String driver, String flags) {
    workshop.requireLibrary(MPICXX, "mpi.h", "openblas", "libopenblas-openmp-dev");
    Harness.prepare(
        generated, "generated.hpp", new ElementalPrinter(generated).function(), workshop);
    workshop.write(Library.files("elemental/drivers", driver, "operands.hpp", "scalapack.hpp"));
    workshop.compile(MPICXX, driver + " -std=c++17 " + flags + " -o driver -lopenblas -ldl");
  }

  private static Workshop.Run launch(Workshop workshop, long ranks, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of("-n", "" + ranks, "./driver"));
    command.addAll(arguments);
    return workshop.run(MPIRUN, command, LAUNCH);
  }
}
