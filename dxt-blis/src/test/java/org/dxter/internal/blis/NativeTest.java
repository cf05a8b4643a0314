package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dxter.testing.Tools.orSkip;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Race;
import org.dxter.Verdict;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Compiles printed code, with warnings as errors, and runs it on real threads. */
@Execution(ExecutionMode.CONCURRENT)
class NativeTest {
  @Test
  void winnerIsRight() {
    assertThat(orSkip(Dxter.forTarget("blis").generate("chol-l")::verifyNative))
        .allMatch(Verdict::passed)
        .extracting(Verdict::subject)
        .containsExactly("1 thread", "2 to 7 threads");
  }

  @Test
  void wrongCodeTemplateIsCaught() {
    Checks.assertWrongTemplateIsCaught(
        "blis", "TrmmKernel", "$team, $alpha", "$team, -$alpha", "packing.dxt", "pack-trmm-right");
  }

  @Test
  void losersAndASeedWithAwkwardNamesAreRightOnThreads() {
    List<Implementation> losers = new ArrayList<>();
    Dxter dxter =
        Dxter.forTarget("blis").without("look-ahead-*").without("*-var3").without("*-var4");
    losers.addAll(dxter.without("*-var2").generateAll("chol-l", "triinv-u", "two-sided-trsm-u"));
    losers.addAll(
        dxter
            .without("*-var1")
            .without("*-var5")
            .generateAll("chol-u", "two-sided-*-l", "symm-ll", "trsm-rln", "trmm-run"));
    losers.add(dxter.without("lu-var5").without("lu-swapping-last").generate("lu"));
    losers.add(Dxter.forTarget("blis").generate("" + Fixtures.sample("mixed.dxt")));
    Checks.assertRightNatively(losers);
  }

  /** No thread here is on a second socket, so the groups of the others are all helped out. */
  @Test
  void groupsOfThreadsAreRight() {
    Dxter dxter =
        Dxter.forTarget("blis").knowledge(Fixtures.CHECKOUT.resolve("profiles/xeon-7400-24.dxt"));
    assertThat(dxter.check("gemm*-by-*")).allMatch(Verdict::passed);
    List<Implementation> winners = dxter.generateAll("gemm-nn", "syrk-*n", "trsm-lln", "chol-l");
    assertThat(winners.stream().map(Implementation::code).collect(joining()))
        .contains("DXT_EVEN", "DXT_FALLING", "DXT_RISING", "dxt_deal_nearby(socket");
    Checks.assertRightNatively(winners);
  }

  @Test
  void benchRacesThreadedPeers() {
    Dxter dxter = Dxter.forTarget("blis").size(400).threads(2).type('z');
    Race race = orSkip(() -> dxter.bench("chol-l", "liblapack.so.3"));
    assertThat(race.entries())
        .allMatch(Race.Entry::right)
        .extracting(Race.Entry::name)
        .startsWith("dxter")
        .contains("liblapack.so.3");
    assertThat(race.entries().get(1).setting()).matches("threads=2 kernels=\\w+");
    assertThat(race.absent()).anyMatch(reason -> reason.startsWith("BLIS"));
    assertThatThrownBy(() -> dxter.bench("chol-l", "libnothing.so"))
        .hasMessageContaining("--peer libnothing.so cannot be loaded");
  }

  @Test
  void unblockedProductsAndSolvesAreRightNatively() {
    Implementation medley = Dxter.forTarget("blis").generate("" + Fixtures.sample("unblocked.dxt"));
    assertThat(medley.code()).doesNotContain("_kernel(");
    assertThat(orSkip(medley::verifyNative)).isNotEmpty().allMatch(Verdict::passed);
  }

  @Test
  void seedWithCompoundSizesIsRightInTheJvmAndNatively() {
    Implementation flips =
        Dxter.forTarget("blis")
            .knowledge(Fixtures.sample("flip.dxt"))
            .knowledge("own.dxt", "phase algorithms { use flip-* from whole to team }")
            .generate("flips");
    assertThat(flips.verify()).matches(Verdict::passed);
    Checks.assertRightNatively(List.of(flips));
  }

  @Test
  void dataKeepsWhatASeedAssumes() {
    String seeds =
        """
        operation difference(A: hermitian[n, n], H: hermitian[n, n], Y: matrix[n, k]) { Y := inv(A - H) * Y }
        operation negative(A: hermitian[n, n], B: matrix[n, n], Y: matrix[n, k]) { Y := inv(-B * inv(A) * B') * Y }
        operation swaps(A: matrix[n, n], P: pivots[n], B: matrix[n, k]) {
          A, P := lu(A, P); B := swap_rows(P, B); B := inv(trilu(A)) * B
        }
        """;
    Map<String, List<Verdict>> verdicts =
        Checks.assertRightNatively(
            Dxter.forTarget("blis")
                .knowledge("own.dxt", seeds)
                .generateAll("difference", "negative", "swaps"));
    assertThat(verdicts.values()).allMatch(each -> each.size() == 2);
    assertThat(Iterables.getLast(verdicts.get("difference")).detail()).matches("\\d{3} cases.*");
  }

  @Test
  void headerTellsInputsFromOutputs() {
    assertThat(Dxter.forTarget("blis").threads(1).generate("gemm-nn").header())
        .containsPattern("A +input ")
        .containsPattern("C +written ")
        .contains("int dxter_gemm_nn(dxt_scalar alpha, dxt_matrix A,");
  }

  @Test
  void threadsSurviveSimultaneousCallersAndForks() {
    Tools.requireCompiler();
    Implementation chol = Dxter.forTarget("blis").generate("chol-l");
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      chol.writeCode(toolchain.path("chol.c"));
      chol.writeRuntime(toolchain.path(""));
      List<String> sources =
          Stream.of(toolchain.path("").toFile().list())
              .filter(name -> name.endsWith(".c"))
              .toList();
      // One by one, as verify does, so that a compiler cache has them.
      sources.forEach(name -> toolchain.compile(Toolchain.Tool.CC, "-c -O1 " + name));
      toolchain.write(Bundle.files("programs", "callers.c"));
      String objects = String.join(" ", sources).replace(".c", ".o");
      toolchain.compile(Toolchain.Tool.CC, "-O1 callers.c " + objects + " -o test -lm -pthread");
      assertThat(toolchain.run("test", List.of(), Map.of()))
          .isEqualTo(new Toolchain.Run(0, "passed\n", ""));
    }
  }
}
