package org.dxter.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dxter.internal.cli.Tools.orSkip;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Race;
import org.dxter.Seed;
import org.dxter.Verdict;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles printed code, with warnings as errors, and runs it on real threads and MPI ranks. */
@Execution(ExecutionMode.CONCURRENT)
class NativeTest {
  private static final String MIXED = Cli.CHECKOUT + "/dxt-cli/src/test/resources/mixed.dxt";

  @TempDir Path folder;

  private static void assertVerifies(Implementation implementation, String target) {
    List<String> machines =
        target.equals("blis")
            ? List.of("1 thread", "2 to 7 threads")
            : List.of("grid 1x1", "grid 1x2", "grid 2x2", "grid 2x3");
    assertThat(orSkip(implementation::verifyNative))
        .allMatch(Verdict::passed)
        .extracting(Verdict::subject)
        .isEqualTo(machines);
  }

  @ParameterizedTest
  @CsvSource({"blis, chol-l", "elemental, spd-inv-u"})
  void winnerIsRight(String target, String seed) {
    assertVerifies(Dxter.forTarget(target).generate(seed), target);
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
    losers.add(Dxter.forTarget("blis").generate(MIXED));
    assertThat(orSkip(() -> Implementation.verifyTogether(losers, "")))
        .hasSameSizeAs(losers)
        .allSatisfy(
            (seed, verdicts) ->
                assertThat(verdicts).as(seed).isNotEmpty().allMatch(Verdict::passed));
  }

  /** No thread here is on a second socket, so the groups of the others are all helped out. */
  @Test
  void groupsOfThreadsAreRight() {
    Dxter dxter =
        Dxter.forTarget("blis").knowledge(Cli.CHECKOUT.resolve("profiles/xeon-7400-24.dxt"));
    assertThat(dxter.check("gemm*-by-*")).allMatch(Verdict::passed);
    List<Implementation> winners = dxter.generateAll("gemm-nn", "syrk-*n", "trsm-lln", "chol-l");
    assertThat(winners.stream().map(Implementation::code).collect(joining()))
        .contains("DXT_EVEN", "DXT_FALLING", "DXT_RISING", "dxt_deal_nearby(socket");
    assertThat(orSkip(() -> Implementation.verifyTogether(winners, "")))
        .hasSameSizeAs(winners)
        .allSatisfy(
            (seed, verdicts) ->
                assertThat(verdicts).as(seed).isNotEmpty().allMatch(Verdict::passed));
  }

  @Test
  void losingSchemesAreRightOnRanks() {
    List<Implementation> losers = new ArrayList<>(Losers.oneEach());
    losers.add(Dxter.forTarget("elemental").generate(MIXED));
    assertThat(orSkip(() -> Implementation.verifyTogether(losers, "")))
        .hasSameSizeAs(losers)
        .allSatisfy(
            (seed, verdicts) -> assertThat(verdicts).as(seed).hasSize(4).allMatch(Verdict::passed));
  }

  @Test
  void panelsMadeOutsideALoopAreAlignedWithItsOperands() {
    Dxter dxter =
        Dxter.forTarget("elemental")
            .without("gemm-by-*")
            .knowledge(Cli.CHECKOUT.resolve("dxt-cli/src/test/resources/hoist.dxt"));
    assertThat(dxter.check("gemm-hoist*")).hasSize(2).allMatch(Verdict::passed);
    String seed =
        "operation not-%s(A: matrix[m, k], B: matrix[k, n], C: matrix[m, n]) { C := C + A * B }";
    List<Implementation> hoisted =
        Stream.of("gemm-hoist-gather", "gemm-hoist-vector")
            .map(other -> dxter.without(other).generate(Seed.parse(seed.formatted(other))))
            .toList();
    assertThat(hoisted).allMatch(each -> each.verify().passed());
    assertThat(
            orSkip(() -> Implementation.verifyTogether(hoisted, "")).values().stream()
                .flatMap(List::stream))
        .hasSize(8)
        .allMatch(Verdict::passed);
  }

  /** The JVM executes a primitive's meaning, so only the native run can see a slip in its code. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          blis      | TrmmKernel | $team, $alpha | $team, -$alpha | blis/packing.dxt | pack-trmm-right
          elemental | RightTrmm  | $diag(T)      | NON_UNIT       | elemental/parallelizations.dxt | trmm-on-rows
          """)
  void wrongCodeTemplateIsCaught(
      String target, String primitive, String from, String to, String file, String rule)
      throws IOException {
    String text =
        Cli.mutant(target + "/primitives.dxt", "primitive " + primitive, "Slip", from, to)
            + Cli.mutant(file, "refinement " + rule, rule + "-slip", primitive, "Slip");
    Implementation wrong =
        Dxter.forTarget(target)
            .without(rule)
            .knowledge(Cli.write(folder, "slip.dxt", text))
            .generate("trmm-rln");
    assertThat(wrong.verify().passed()).isTrue();
    assertThat(orSkip(wrong::verifyNative))
        .hasSizeGreaterThan(1)
        .allMatch(v -> !v.passed() && v.detail().contains("is wrong"));
  }

  @Test
  void driversSeeEachWrongResultAndEachStrayWrite() {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      toolchain.write(Bundle.files("harness", "harness.hpp", "problem.hpp"));
      toolchain.write(Bundle.files("programs", "comparison.cpp"));
      Toolchain.Run run =
          orSkip(
              () -> {
                toolchain.compile(Toolchain.Tool.CXX, "-std=c++17 comparison.cpp -o comparison");
                return toolchain.run("comparison", List.of(), Map.of());
              });
      assertThat(run.output()).isEqualTo("passed\n");
    }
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
  void chartShowsEachRaceAgainstItsFastestPeer() {
    Race.Entry ours = new Race.Entry("dxter", "threads=2", 1, 60, 1, true, null);
    Race.Entry slow = new Race.Entry("slow", "threads=2", 3, 20, 3, true, null);
    Race.Entry fast = new Race.Entry("/lib/<fast>.so", "threads=2", 1.5, 40, 1.5, true, null);
    Race race =
        new Race("chol-l", 'd', Map.of("n", 9L), List.of(ours, slow, fast), List.of(), null);
    Race.writeChart(List.of(race), folder.resolve("race.svg"));
    assertThat(folder.resolve("race.svg"))
        .content()
        .contains("chol-l", "1.50×", "&lt;fast&gt;")
        .doesNotContain("slow", "/lib");
  }

  @Test
  void benchRacesScalapack() {
    Race race =
        orSkip(() -> Dxter.forTarget("elemental").size(150).grid(1, 1).block(32).bench("trmm-rln"));
    assertThat(race.entries()).allMatch(Race.Entry::right);
    if (Tools.REQUIRED) {
      assertThat(race.entries()).extracting(Race.Entry::name).containsExactly("dxter", "ScaLAPACK");
    }
  }

  @Test
  void missingLibraryIsNamed() throws Exception {
    Cli.write(folder, "blis.h", "#error not installed\n");
    Cli run = Cli.spawn(Map.of("CFLAGS", "-I" + folder), "verify chol-l --target=blis --native");
    assertThat(run.status()).isEqualTo(2);
    if (run.err().contains("cannot run")) {
      Tools.missing("no C compiler");
    }
    assertThat(run.err()).contains("cannot build with libblis", "libblis-openmp-dev");
  }

  /** BLIS's kernels for Sandy Bridge (4) prefer columns. */
  @Test
  @EnabledIfSystemProperty(named = "os.arch", matches = "amd64")
  void microkernelsThatPreferColumnsAreRight() throws Exception {
    otherMicrokernelsAreRightToo("blis", "4");
  }

  /** BLIS's kernels for Haswell (3) prefer rows. */
  @ParameterizedTest
  @CsvSource({"avx2, 3", "blis, 3"})
  @EnabledIfSystemProperty(named = "os.arch", matches = "amd64")
  void otherMicrokernelsAreRightToo(String kernels, String number) throws Exception {
    Path processor = Path.of("/proc/cpuinfo");
    assumeFalse(
        kernels.equals("avx2") && !Files.readString(processor).contains("avx512f"),
        "the other tests run these kernels here");
    Cli run =
        Cli.spawn(
            Map.of("DXT_KERNELS", kernels, "BLIS_ARCH_TYPE", number),
            "verify gemm-nt hemm-ru trsm-*ln potri-u chol-l lu --target=blis --native");
    if (run.status() == 2) {
      Tools.missing(
          run.err()
              .strip()
              .lines()
              .filter(line -> line.startsWith("dxter:"))
              .findFirst()
              .orElseThrow());
    }
    assertThat(run.status()).as(run.out()).isZero();
  }
}
