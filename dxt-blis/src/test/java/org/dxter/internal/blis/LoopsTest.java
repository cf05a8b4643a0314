package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The loops that only this target prints: peeled ones, and sums in parts. */
class LoopsTest {
  private static final Dxter DXTER = Dxter.forTarget("blis");

  @TempDir Path folder;

  private Dxter with(String text) throws IOException {
    return DXTER.knowledge(Files.writeString(folder.resolve("own.dxt"), text));
  }

  @Test
  void onlyASmallResultWithALongDepthIsSummedInParts() {
    Implementation deep = DXTER.size(32).size("k", 1_000_000).generate("gemm-nn");
    assertThat(deep.code()).contains("gemm-by-depth by KC in summing");
    assertThat(deep.verify()).matches(Verdict::passed);
    assertThat(DXTER.generate("gemm-nn").code()).doesNotContain("summing");
  }

  @Test
  void blockThatIsTheWholeMatrixIsNotSetAside() throws IOException {
    String alone = "look-ahead-triinv by KC";
    assertThat(DXTER.size(240).generate("triinv-l").code()).doesNotContain(alone);
    Dxter hiding = with("loop aside share 1 / crew(groups) cost wait(groups)");
    assertThat(hiding.size(240).generate("triinv-l").code()).contains(alone);
  }

  @Test
  void loopThatDoesMoreThanAddIsNotSummedInParts() throws IOException {
    Dxter dxter =
        with(
            """
            refinement halving:
                C := beta * C + alpha * A * B
             => sweep A right, B down { C := 0.5 * C + alpha * A1 * B1 }
            phase blocking { use halving from small to thread by KC in summing }
            """);
    assertThat(dxter.check("halving"))
        .singleElement()
        .matches(verdict -> verdict.detail().contains("applies to no operands"));
  }

  /** Each part starts from zero, so doubling it is not doubling the sum. */
  @Test
  void anOperandNamedBetaDoesNotMakeASum() throws IOException {
    String text =
        """
        interface fold(A: matrix[m, k], B: matrix[k, n], beta: scalar, C: matrix[m, n])
          means C := %s + A * B
        refinement folding:
            C := beta * C + alpha * A * B
         => sweep A right, B down { C := fold(A1, B1, 1, C) }
        phase blocking { use folding from small to thread by KC in summing }
        """;
    assertThat(with(text.formatted("beta * C + C")).check("folding"))
        .singleElement()
        .matches(verdict -> verdict.detail().contains("applies to no operands"));
    assertThat(with(text.formatted("beta * C")).check("folding"))
        .singleElement()
        .matches(verdict -> verdict.detail().contains("should be"));
  }

  @Test
  void peelRunsOnlyTheFirstBlock() throws IOException {
    Dxter dxter =
        with(
            """
            refinement pack-too-little:
                C := beta * C + alpha * A * B
             => peel A right, B down { C := beta * C + alpha * A1 * B1 }
            refinement pack-from-the-end:
                C := beta * C + alpha * A * B
             => peel A left, B up { C := beta * C + alpha * A1 * B1 }
            phase blocking { use pack-too-little, pack-from-the-end from strip by KC }
            """);
    assertThat(dxter.check("pack-too-little"))
        .anyMatch(verdict -> verdict.detail().contains("should be"));
    assertThat(dxter.check("pack-from-the-end"))
        .allMatch(verdict -> verdict.detail().contains("peel only goes forward"));
  }

  @Test
  void loopWithDependencesLeavesTheSocketsOut() throws IOException {
    Dxter dxter =
        with("parameter threads = 24  parameter sockets = 4  parameter cache_sharers = 2");
    assertThat(dxter.generate("gemm-nn").code()).contains("dxt_deal_nearby(socket");
    assertThat(dxter.without("*-by-columns").generate("syrk-ln").code())
        .contains("dxt_deal_nearby(team")
        .doesNotContain("across");
  }
}
