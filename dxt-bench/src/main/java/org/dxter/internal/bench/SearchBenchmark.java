package org.dxter.internal.bench;

import java.util.concurrent.TimeUnit;
import org.dxter.Dxter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time that a warm JVM takes to load the rules, search and print. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 5, time = 1)
public class SearchBenchmark {
  @Param({"elemental", "blis"})
  public String target = "";

  @Param({"gemm-nn", "trmm-rln", "chol-l"})
  public String seed = "";

  @Benchmark
  public String generate() {
    return Dxter.forTarget(target).generate(seed).code();
  }
}
