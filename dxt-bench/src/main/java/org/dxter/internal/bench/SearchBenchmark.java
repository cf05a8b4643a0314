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
@Fork(value = 1, jvmArgs = "-Xmx512m")
@Warmup(iterations = 6, time = 2)
@Measurement(iterations = 5, time = 1)
public class SearchBenchmark {
  @Param({
    "elemental gemm-nn", "elemental trmm-rln", "elemental chol-l", "elemental lu",
        "elemental spd-inv-l",
    "elemental two-sided-trmm-l", "elemental two-sided-trsm-l", "blis gemm-nn", "blis trmm-rln",
        "blis chol-l"
  })
  public String task = "";

  @Benchmark
  public String generate() {
    int space = task.indexOf(' ');
    return Dxter.forTarget(task.substring(0, space)).generate(task.substring(space + 1)).code();
  }
}
