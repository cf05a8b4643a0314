package org.dxter.internal.bench;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.StepCost;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;

/**
 * A cluster as SimGrid simulates it. Each rank has a node of its own, and a full-duplex link to one
 * switch that is never busy.
 *
 * @param side the grid's rows, and its columns
 * @param flops of a node, in a second
 * @param latency of a message, in seconds
 * @param bandwidth of a link in each direction, in bytes a second
 */
record Cluster(int side, double flops, double latency, double bandwidth) {
  private static final Toolchain.Tool SMPICXX =
      new Toolchain.Tool("SMPICXX", "smpicxx", "libsimgrid-dev");
  private static final Toolchain.Tool SMPIRUN =
      new Toolchain.Tool("SMPIRUN", "smpirun", "libsimgrid-dev");

  /** In flop times, as the knowledge base has it. */
  private static final double PER_COPY = 0.25;

  /** A plain network, and the collectives that Open MPI would choose. */
  private static final List<String> OPTIONS =
      List.of(
          "smpi/simulate-computation:no",
          "smpi/coll-selector:ompi",
          "smpi/shared-malloc-blocksize:16777216",
          "network/model:CM02",
          "network/crosstraffic:0",
          "network/TCP-gamma:0");

  /**
   * The seconds that some code takes, by the model and by the simulation.
   *
   * @param communication what is left of the time after the work of the busiest rank
   */
  record Run(
      double predicted, double predictedCommunication, double simulated, double communication) {}

  /** The search for this cluster. */
  Dxter search(int order, int block) {
    String prices =
        """
        parameter latency = %s
        parameter per_word = %s
        parameter per_copy = %s
        parameter further_message = 0
        parameter counts_checks = 1
        """;
    return Dxter.forTarget("elemental")
        .grid(side, side)
        .size(order)
        .block(block)
        .knowledge(
            "cluster.dxt",
            prices.formatted(
                Math.round(latency * flops), Double.BYTES * flops / bandwidth, PER_COPY));
  }

  /** Runs a routine whose operands are one or two square matrices, or one and its pivots. */
  Run run(Implementation code, int order, int block) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      code.writeRuntime(toolchain.path(""));
      code.writeCode(toolchain.path("routine.hpp"));
      Bundle.files("simulation", "main.cpp", "host.hpp")
          .forEach(
              (name, text) ->
                  toolchain.write(Map.of(name.equals("main.cpp") ? name : "El/" + name, text)));
      toolchain.write(Map.of("cluster.xml", platform()));
      // Each rank loads the program anew, and must get inline variables of its own.
      String flags = "-std=c++17 -O1 -fno-gnu-unique -DNDEBUG -DSMPI_NO_OVERRIDE_MALLOC";
      toolchain.compile(
          SMPICXX,
          "main.cpp %s -DROUTINE=%s -DPER_COPY=%s -o main -lopenblas"
              .formatted(flags, code.name().replace('-', '_'), PER_COPY));
      List<String> command =
          new ArrayList<>(List.of("-np", "" + side * side, "-platform", "cluster.xml"));
      OPTIONS.forEach(option -> command.add("--cfg=" + option));
      command.addAll(List.of("./main", "" + side, "" + order, "" + block));
      Toolchain.Run run = toolchain.run(SMPIRUN, command, Map.of("OMP_NUM_THREADS", "1"));
      if (run.status() != 0) {
        throw new IllegalStateException(
            "the simulation of " + code.name() + " failed:\n" + run.complaint());
      }
      List<Double> figures =
          Splitter.on(' ').splitToStream(run.output().strip()).map(Double::valueOf).toList();
      double communication =
          code.costs().stream()
              .filter(step -> step.depth() == 0)
              .mapToDouble(StepCost::communication)
              .sum();
      return new Run(
          code.cost() / flops,
          communication / flops,
          figures.get(0),
          figures.get(0) - figures.get(1) / flops);
    }
  }

  /** A message crosses two links. */
  private String platform() {
    return """
    <?xml version="1.0"?>
    <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
    <platform version="4.1">
      <cluster id="cluster" prefix="node" suffix="" radical="0-%s" speed="%sf" bw="%sBps" lat="%ss"
               sharing_policy="SPLITDUPLEX"/>
    </platform>
    """
        .formatted(side * side - 1, flops, bandwidth, latency / 2);
  }
}
