package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.dispatch.Decision;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.dispatch.Quantity;
import org.dxter.internal.codegen.dispatch.Sample;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.search.Search;
import org.junit.jupiter.api.Test;

/** How well a routine's decision agrees with the cost model on calls that it has never seen. */
class DispatchTest {
  private static final Routine GEMM =
      Routine.all(
              new Elemental(),
              Settings.DEFAULT,
              List.of("gemm-nn"),
              SearchCache.empty(""),
              Search.Progress.SILENT)
          .get(0);
  private static final Decision DECISION =
      Dispatch.of(GEMM, new LibraryCalls(GEMM.first().knowledge())).decision();

  private static Sample.Machine grid(double rows, double columns) {
    return Sample.Machine.of(
        GEMM.first().knowledge(),
        Map.of(
            "r",
            rows,
            "c",
            columns,
            "complex",
            0.0,
            "latency",
            1e5,
            "per_word",
            100.0,
            "per_flop",
            1.0));
  }

  private static double meanExcess(ToIntFunction<Sample> choice) {
    Random random = new Random(7);
    return IntStream.range(0, 20)
        .mapToObj(i -> grid(1 + random.nextInt(12), 1 + random.nextInt(12)))
        .flatMap(
            machine ->
                IntStream.range(0, 20)
                    .mapToObj(
                        i ->
                            machine.at(
                                Maps.toMap(
                                    GEMM.first().seed().sizes(),
                                    name -> (long) (100 * Math.pow(200, random.nextDouble()))),
                                0)))
        .mapToDouble(
            call -> {
              double[] costs =
                  GEMM.winners().stream()
                      .mapToDouble(winner -> call.costs().total(winner.best().graph()))
                      .toArray();
              return costs[choice.applyAsInt(call)] / Doubles.min(costs) - 1;
            })
        .average()
        .orElseThrow();
  }

  @Test
  void choiceCostsLittleMoreThanTheCheapest() {
    assertThat(meanExcess(call -> DECISION.winner(call.values()))).isLessThan(0.02);
    assertThat(meanExcess(call -> 0)).isGreaterThan(0.2);
  }

  @Test
  void choiceFollowsTheGrid() {
    // The long operand that is already split along k should stay still.
    Map<String, Long> thin = Map.of("m", 300L, "k", 20_000L, "n", 300L);
    assertThat(DECISION.winner(grid(4, 1).at(thin, 0).values()))
        .isNotEqualTo(DECISION.winner(grid(1, 4).at(thin, 0).values()));
  }

  @Test
  void choiceAsksForThePricesOfTheNetwork() {
    assertThat(DECISION.variables().map(Quantity.Variable::name)).contains("latency", "per_word");
  }
}
