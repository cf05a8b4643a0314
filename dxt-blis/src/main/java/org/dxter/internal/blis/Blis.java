package org.dxter.internal.blis;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.Verdict;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.generate.Bundle;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.generate.Harness;
import org.dxter.internal.dla.generate.Settings;
import org.dxter.internal.dla.generate.Subject;
import org.dxter.internal.dla.generate.Target;
import org.dxter.internal.dla.generate.Workshop;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.SharedMemory;
import org.dxter.internal.dla.numeric.Simulator;

/** The threaded target: C on BLIS's microkernels. */
public final class Blis implements Target {
  private static final double RACE_FLOPS = 5e11;

  @Override
  public String name() {
    return "blis";
  }

  @Override
  public Domain domain() {
    return new Matrices();
  }

  @Override
  public String mainBlock() {
    return "KC";
  }

  @Override
  public Simulator.Factory simulator() {
    return SharedMemory.FACTORY;
  }

  @Override
  public String print(Generated generated) {
    return new BlisPrinter(generated).file();
  }

  @Override
  public Map<String, String> runtime() {
    return Bundle.files(
        "blis/runtime",
        "dxt_blis.h",
        "dxt_internal.h",
        "dxt_typed.h",
        "dxt_threads.c",
        "dxt_kernels.c");
  }

  @Override
  public ListMultimap<String, Verdict> verifyNative(
      List<Generated> generated, Optional<String> installation, Workshop workshop) {
    if (installation.isPresent()) {
      throw new Refusal("target blis has only its own runtime to build on");
    }
    ListMultimap<String, Verdict> verdicts = LinkedListMultimap.create();
    for (Generated each : generated) {
      build(each, workshop, "verify.cpp");
      Workshop.Run run = workshop.run("driver", List.of(), threads(1));
      verdicts.putAll(Harness.verdicts(subject(each), "threads", run));
    }
    return verdicts;
  }

  private static List<Subject> subject(Generated generated) {
    Program seed = generated.seed();
    return List.of(new Subject(seed.name(), BlisPrinter.function(seed), generated));
  }

  @Override
  public Settings forBench(Settings settings) {
    return settings
        .fallback(Settings.SIZE, 2000)
        .fallback("threads", Runtime.getRuntime().availableProcessors());
  }

  @Override
  public String bench(Generated generated, List<String> peers, Workshop workshop) {
    build(generated, workshop, "bench.cpp");
    List<String> arguments = Harness.benchArguments(generated, RACE_FLOPS, peers);
    return Harness.finished(
        workshop.run("driver", arguments, threads(generated.parameter("threads"))));
  }

  /** The same thread count for us and for every peer. */
  private static Map<String, String> threads(long count) {
    return Maps.toMap(
        Stream.of("DXT", "OMP", "OPENBLAS", "BLIS", "MKL")
            .map(name -> name + "_NUM_THREADS")
            .toList(),
        variable -> "" + count);
  }

  private void build(Generated generated, Workshop workshop, String driver) {
    workshop.requireLibrary(Workshop.Tool.CC, "blis.h", "blis", "libblis-openmp-dev");
    Harness.prepare(subject(generated), workshop);
    workshop.write(runtime());
    workshop.write(Map.of("generated.c", print(generated)));
    workshop.write(Bundle.files("blis/drivers", driver, "operands.hpp"));
    workshop.write(Map.of("generated.h", new BlisPrinter(generated).prototype() + ";\n"));
    workshop.compile(Workshop.Tool.CC, "-c -O3 generated.c dxt_threads.c dxt_kernels.c");
    workshop.compile(
        Workshop.Tool.CXX,
        driver
            + " -std=c++17 -O1 generated.o dxt_threads.o dxt_kernels.o -o driver -lblis -lm"
            + " -pthread -ldl");
  }
}
