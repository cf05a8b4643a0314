package org.dxter.internal.elemental;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Choices;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.search.Search;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which winner the calls of a compiled library run. */
class DispatchTest {
  private static final Elemental ELEMENTAL = new Elemental();
  private static final List<String> SEEDS = List.of("gemm-nn");
  private static final Toolchain TOOLCHAIN = new Toolchain(System.getenv());
  private static final int MEASURED_BLOCK = 8;

  private static Routine gemm;

  /** The profile keeps an algorithm for real calls of order 100,000 on 1 x 2. */
  @BeforeAll
  static void build() {
    Settings measured =
        Settings.DEFAULT.parameter("r", 1).parameter("c", 2).parameter(Settings.SIZE, 100_000);
    Generated kept =
        new Generator(ELEMENTAL, measured, SEEDS).generateAll(Search.Progress.SILENT).get(0);
    Profile profile =
        new Profile("elemental", 1e-10, Map.of(), List.of()).with(Choices.of(kept, MEASURED_BLOCK));
    gemm = Libraries.routines(Settings.DEFAULT.profile(profile), SEEDS).get(0);
    TOOLCHAIN.write(ELEMENTAL.library(List.of(gemm)));
    TOOLCHAIN.write(Bundle.files("programs", "which_winner.cpp"));
    String winners =
        IntStream.rangeClosed(1, gemm.winners().size())
            .mapToObj(number -> "WINNER(" + number + ")")
            .collect(joining());
    Libraries.compile(TOOLCHAIN, "which_winner.cpp -DWINNERS=" + winners);
  }

  @AfterAll
  static void clean() {
    TOOLCHAIN.close();
  }

  /** The parameters and the sizes are in the order of the program's arguments. */
  private record Call(Map<String, Double> parameters, Map<String, Double> sizes) {
    static Call of(double complex, double block, double[] prices, double m, double k, double n) {
      return new Call(
          ImmutableMap.of(
              "complex", complex,
              "nb", block,
              "latency", prices[0],
              "per_word", prices[1],
              "per_copy", prices[2]),
          ImmutableMap.of("m", m, "k", k, "n", n));
    }

    Stream<String> arguments() {
      return Stream.concat(parameters.values().stream(), sizes.values().stream())
          .map(String::valueOf);
    }

    double cost(Generated winner, double rows, double columns) {
      Map<String, Double> machine = Maps.newHashMap(parameters);
      machine.putAll(Map.of("r", rows, "c", columns));
      winner.choice().ifPresent(kept -> machine.put("nb", (double) MEASURED_BLOCK));
      return Libraries.cost(gemm, winner, machine, sizes);
    }
  }

  private static List<Generated> run(int rows, int columns, List<Call> calls) {
    List<String> arguments = new ArrayList<>(List.of("" + rows));
    calls.stream().flatMap(Call::arguments).forEach(arguments::add);
    Toolchain.Run run = Elemental.launch(TOOLCHAIN, (long) rows * columns, arguments, Map.of());
    assertThat(run.status()).as(run.errors()).isZero();
    return run.output().lines().map(n -> gemm.winners().get(Integer.parseInt(n) - 1)).toList();
  }

  private static double upTo(double most, Random random) {
    return Math.floor(Math.pow(most, random.nextDouble()));
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "3, 1", "2, 3"})
  void callRunsWhatCostsLeastForItsSizesTypeGridBlockAndPrices(int rows, int columns) {
    Random random = new Random(rows);
    List<Call> calls =
        Stream.generate(
                () ->
                    Call.of(
                        random.nextInt(2),
                        upTo(1000, random),
                        new double[] {upTo(1e7, random), upTo(1e3, random), upTo(30, random)},
                        upTo(50_000, random),
                        upTo(50_000, random),
                        upTo(50_000, random)))
            .limit(15)
            .toList();
    List<Generated> ran = run(rows, columns, calls);
    for (int i = 0; i < calls.size(); i++) {
      Call call = calls.get(i);
      double[] costs =
          gemm.winners().stream().mapToDouble(each -> call.cost(each, rows, columns)).toArray();
      assertThat(call.cost(ran.get(i), rows, columns))
          .as("%s", call)
          .isCloseTo(Doubles.min(costs), withinPercentage(1e-7));
    }
  }

  @Test
  void keptChoiceServesItsOwnSizesTypeAndGrid() {
    // At this latency no call would take its small blocks for their cost.
    double[] prices = {1e10, 100, 0.25};
    Call measured = Call.of(0, 128, prices, 80_000, 100_000, 140_000);
    Call complex = Call.of(1, 128, prices, 100_000, 100_000, 100_000);
    Call smaller = Call.of(0, 128, prices, 100_000, 70_000, 100_000);
    assertThat(run(1, 2, List.of(measured, complex, smaller)))
        .map(winner -> winner.choice().isPresent())
        .containsExactly(true, false, false);
    assertThat(run(2, 1, List.of(measured)).get(0).choice()).isEmpty();
  }
}
