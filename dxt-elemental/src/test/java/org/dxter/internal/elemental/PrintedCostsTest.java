package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.dxter.internal.codegen.dispatch.CostPrinter;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.syntax.Source;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;

/** A library's compiled costs are those of the search, on machines that it was not made for. */
class PrintedCostsTest {
  /** A loop mode, a second block size, a constant size, and names that printed costs use too. */
  private static final String OWN =
      """
      block thin = 40 within nb
      parameter per_pass = 3
      define per_edge = 2 * per_pass
      loop crowded among 2
        share if(remaining > 0, 1 / (1 + groups), 1 + 1 / max(1, extent))
        cost latency * groups + extent + thin

      refinement gemm-crowded:
          C := beta * C + alpha * A * B
       => C := beta * C
          crowded sweep C down, A down {
            crowded sweep C1 right, B right by thin { C11 := C11 + alpha * A1 * B1 }
          }

      refinement chol-small: A := chol(A) when n <= nb => A := chol(A)

      operation own(A: matrix[model, part], X: matrix[part, 1], Y: matrix[model, 1]) {
        Y := Y + A * X
      }
      """;

  private static final ImmutableList<String> PRICES =
      ImmutableList.of("latency", "per_word", "per_flop", "per_copy", "per_operand", "per_factor");

  private record Expected(double cost, double percent) {}

  private final Random random = new Random(1);

  @Test
  void branchesSizeExpressionsAndUnblockedRoutines() {
    assertThat(compare(Settings.DEFAULT, "triinv-l", "trsm-rlt", "lu-any", "qr", "sylvester"))
        .contains("1.0E-4 * ", "std::fmin(m, n)", "std::fdim(", ", 1.0, [&]");
  }

  @Test
  void recursionAndTheUsersOwnLoops() {
    Settings own =
        Settings.DEFAULT
            .knowledge(new Source("own.dxt", OWN))
            .without("chol-var*")
            .without("gemm-by-*");
    assertThat(compare(own, "chol-l", "own"))
        .contains("dxt_cost::halve(", "dxt_cost::base(", "std::fmin(40.0, model.nb)");
  }

  @Test
  void cutsAndBranchesOnSizes() {
    Settings own = Settings.DEFAULT;
    for (String name : List.of("steps.dxt", "steps-elemental.dxt")) {
      own = own.knowledge(new Source(name, Fixtures.read(Fixtures.sample(name))));
    }
    assertThat(compare(own, "steps")).contains("dxt_cost::iteration(", " > 7.0) * ");
  }

  private double upTo(double most) {
    return Math.floor(Math.pow(most, random.nextDouble()));
  }

  /** Compares each winner's cost on some random calls, and returns the library's text. */
  private String compare(Settings settings, String... seeds) {
    List<Routine> routines =
        Libraries.routines(settings.parameter("r", 2).parameter("c", 3), List.of(seeds));
    List<Expected> expected = new ArrayList<>();
    Listing main = new Listing(0);
    main.line("#include <cstdio>");
    main.line("#include \"dxter.hpp\"");
    main.open("int main()");
    main.line("dxter::Model model;");
    for (Routine routine : routines) {
      List<ElementalPrinter> printers = Headers.winners(routine);
      for (int draw = 0; draw < 12; draw++) {
        int position = draw % printers.size();
        Generated winner = routine.winners().get(position);
        Map<String, Double> machine = Maps.newHashMap(Maps.toMap(PRICES, price -> upTo(1000)));
        machine.putAll(
            Map.of("r", upTo(50), "c", upTo(50), "nb", 39 + upTo(300), "complex", upTo(4) % 2));
        machine.put("cyclic_block", draw % 3 == 2 ? upTo(300) : 1);
        // The first call is empty.
        double least = Math.signum((double) draw);
        Map<String, Double> sizes =
            Maps.toMap(CostPrinter.sizes(winner), size -> least * upTo(100_000));
        machine.forEach((name, value) -> main.line("model." + name + " = " + value + ";"));
        main.line(
            "std::printf(\"%%.17g\\n\", dxter::shapes::%s(model, %s));"
                .formatted(
                    Headers.cost(printers.get(position)), Joiner.on(", ").join(sizes.values())));
        // QR's panel recurs on two sizes. The search prices calls of one width at their mean
        // height.
        double percent = winner.seed().name().equals("qr") ? 1e-3 : 1e-7;
        expected.add(new Expected(Libraries.cost(routine, winner, machine, sizes), percent));
      }
    }
    main.close();
    Map<String, String> files = new Elemental().library(routines);
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      toolchain.write(files);
      toolchain.write(Map.of("main.cpp", main.toString()));
      Libraries.compile(toolchain, "main.cpp");
      assertThat(toolchain.run("driver", List.of(), Map.of()).output().lines().map(Double::valueOf))
          .zipSatisfy(
              expected,
              (printed, own) ->
                  assertThat(printed).isCloseTo(own.cost(), withinPercentage(own.percent())));
    }
    return String.join("", files.values());
  }
}
