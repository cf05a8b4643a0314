package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The target c, on each of its instruction sets. */
class KernelsTest {
  private static final String OPEN =
      "gemm-nn gemm-ct hemm-ru herk-lc syr2k-un trmm-luc trsm-rlt chol-l triinv-u lu-any spd-solve";
  private static final String FIXED = "kalman-3 riccati-4 solve-6 cholesky-12 triple-6";

  @TempDir Path folder;

  private static Dxter c(String isa) {
    return Dxter.forTarget("c")
        .isa(isa)
        .knowledge("strict.dxt", "spelling native_flags code \"-Werror -lm\"");
  }

  /** No package can make up for a processor, so this skips in CI too. */
  private static void assumeProcessorHas(String isa) throws IOException {
    Path info = Path.of("/proc/cpuinfo");
    Assumptions.assumeTrue(
        isa.equals("portable")
            || (Files.exists(info) && Files.readString(info).contains(" " + isa)));
  }

  /** The first block of code in the manual that has these words. */
  private static String manual(String words) throws IOException {
    return Splitter.on("```")
        .splitToStream(Files.readString(Fixtures.CHECKOUT.resolve("docs/kernels.md")))
        .filter(block -> block.contains(words))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"portable, d", "avx2, d", "avx2, c", "avx512, s", "avx512, z"})
  void openSizesAreRight(String isa, char type) throws IOException {
    assumeProcessorHas(isa);
    Checks.assertRightNatively(c(isa).type(type).generateAll(OPEN.split(" ")));
  }

  @ParameterizedTest
  @CsvSource({"avx2, d", "avx2, c", "avx512, s"})
  void transposedMatrixTimesAVectorIsSummedInLanes(String isa, char type) throws IOException {
    assumeProcessorHas(isa);
    String seed =
        "operation dots(alpha: scalar, A: matrix[m, n], X: matrix[m, 1], Y: matrix[n, 1]) { Y := Y"
            + " + alpha * A' * X }";
    Implementation dots = c(isa).type(type).size(200).knowledge("own.dxt", seed).generate("dots");
    assertThat(dots.code()).contains("dots-by-sums");
    Checks.assertRightNatively(List.of(dots));
  }

  @ParameterizedTest
  @CsvSource({"portable, z", "avx2, s", "avx2, d", "avx512, d"})
  void fixedSizesAreRightAloneAndInBatches(String isa, char type) throws IOException {
    assumeProcessorHas(isa);
    List<Implementation> all = c(isa).type(type).batch().generateAll(FIXED.split(" "));
    assertThat(all).allMatch(each -> each.verify().passed());
    assertThat(Checks.assertRightNatively(all).get(all.get(0).name()))
        .extracting(Verdict::subject)
        .contains("instructions", "native");
  }

  @ParameterizedTest
  @ValueSource(chars = {'d', 'c'})
  void neonIsRightUnderAnEmulator(char type) {
    Map<String, String> cross = new HashMap<>(System.getenv());
    cross.put("CC", "aarch64-linux-gnu-gcc");
    cross.put("CXX", "aarch64-linux-gnu-g++");
    cross.put("DXTER_EMULATOR", "qemu-aarch64 -L /usr/aarch64-linux-gnu");
    List<Implementation> all =
        c("neon").type(type).batch().generateAll("gemm-nt", "trsm-lln", "chol-l", "lu", "kalman-3");
    assertThat(Tools.orSkip(() -> Implementation.verifyTogether(all, "", cross)))
        .hasSameSizeAs(all)
        .allSatisfy(
            (seed, verdicts) -> assertThat(verdicts).isNotEmpty().allMatch(Verdict::passed));
  }

  @Test
  void emulatorThatRunsNothingPassesNothing() {
    Map<String, String> idle = new HashMap<>(System.getenv());
    idle.put("DXTER_EMULATOR", "true");
    List<Implementation> one = c("portable").generateAll("triple-3");
    assertThat(Tools.orSkip(() -> Implementation.verifyTogether(one, "", idle)).get("triple-3"))
        .hasSize(2)
        .noneMatch(Verdict::passed);
  }

  @Test
  void furtherInstructionSetIsTextAlone() throws IOException {
    assumeProcessorHas("sse2");
    Dxter sse2 = c("portable").knowledge("sse2.dxt", manual("primitive sse2_add")).batch();
    assertThat(sse2.check("sse2_*")).hasSize(4).allMatch(Verdict::passed);
    List<Implementation> all = sse2.generateAll("gemm-nt", "chol-l", "kalman-4");
    assertThat(all)
        .allMatch(
            each ->
                each.code().contains("_mm_mul_pd(")
                    && each.code().contains("if the code of sse2_"));
    Checks.assertRightNatively(all);
  }

  @ParameterizedTest
  @ValueSource(strings = {"avx2", "avx512", "neon"})
  void everyMeaningHolds(String isa) {
    assertThat(c(isa).check(isa + "_*", "vector_*"))
        .hasSizeGreaterThan(15)
        .allMatch(Verdict::passed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(a: register) -> scalar means -a                 | yields scalar, and its meaning"
            + " register",
        "(a: register, b: scalar) -> register means a * b | no kernel asks for *(register, scalar)",
        "(a: register) -> register means spread(a)        | no kernel asks for spread(register)"
      })
  void wrongMeaningIsNamed(String text, String message) {
    Dxter dxter = c("avx2").knowledge("own.dxt", "primitive own" + text + " cost 1 code \"$a\"");
    assertThat(dxter.check("own"))
        .singleElement()
        .satisfies(
            verdict -> {
              assertThat(verdict.passed()).isFalse();
              assertThat(verdict.detail()).startsWith("own.dxt:1").contains(message);
            });
  }

  @Test
  void wrongCodeOfAnInstructionFailsNatively() throws IOException {
    assumeProcessorHas("avx2");
    String text =
        """
        primitive swapped(a: register, b: register) -> register
          means a / b cost 5 code "_mm256_div_pd($b, $a)"
        primitive greedy(p: address, first: count, end: count) -> register
          means load(p, first, end) cost 1
          code "_mm256_and_pd(_mm256_loadu_pd($p), _mm256_castsi256_pd(dxt_mask($first, $end)))"
        """;
    Implementation wrong = c("avx2").knowledge("own.dxt", text).generate("triple-4");
    assertThat(Tools.orSkip(wrong::verifyNative))
        .filteredOn(verdict -> !verdict.passed())
        .extracting(verdict -> verdict.subject() + " " + verdict.detail())
        .satisfiesExactly(
            swapped -> assertThat(swapped).startsWith("swapped own.dxt:1").contains("should be"),
            greedy ->
                assertThat(greedy).startsWith("greedy own.dxt:3").contains("outside its range"));
  }

  @Test
  void manualsExampleIsIsoCThatCallsNothingButLibm() throws IOException {
    Implementation predict =
        Dxter.forTarget("c")
            .batch()
            .knowledge("step.dxt", manual("operation predict"))
            .generate("predict");
    predict.writeCode(folder.resolve("step.c"));
    predict.writeHeader(folder.resolve("step.h"));
    assertThat(predict.header())
        .containsIgnoringWhitespaces(manual("long dxter_predict_batch").substring(1));
    Fixtures.write(
        folder,
        "main.c",
        """
        #include "step.h"
        int main(void) {
          double P[36] = {0}, F[36] = {0}, Q[36] = {0};
          for (int i = 0; i < 6; i++) P[7 * i] = 1, F[7 * i] = 2, Q[7 * i] = i;
          F[1] = 3;
          return dxter_predict(P, F, Q) != 0 || P[0] != 4 || P[1] != 6 || P[6] != 0 || P[7] != 14;
        }
        """);
    String script =
        "cc -std=c99 -pedantic -Wall -Wextra -Werror -O2 -c main.c step.c; cc main.o step.o;"
            + " ./a.out; nm -u step.o";
    assertThat(Tools.shell(folder, Map.of(), script).output().lines())
        .allMatch(line -> line.matches(".* (mem|__stack_chk).*"));
  }

  @Test
  void codeForAProcessorThatIsNotHereCompiles() throws IOException {
    assumeProcessorHas("sse2");
    c("avx512").type('c').generate("trsm-lln").writeCode(folder.resolve("a.c"));
    c("avx512").batch().generate("kalman-3").writeCode(folder.resolve("b.c"));
    assertThat(Tools.shell(folder, Map.of(), "cc -std=c99 -Wall -Wextra -O2 -c a.c b.c").errors())
        .isEmpty();
  }

  @Test
  void ownInstructionHoldsWhicheverOptionComesFirst() {
    String text =
        "primitive own(a: register, b: register) -> register means a * b cost 1 code \"$a * $b\"";
    assertThat(c("neon").knowledge("own.dxt", text).isa("avx2").generate("triple-4").code())
        .contains("_mm256_fmadd_pd")
        .doesNotContain("_mm256_mul_pd", "arm_neon");
  }

  @Test
  void badOptionsAreRefused() {
    assertThatThrownBy(
            () ->
                c("avx2")
                    .knowledge("own.dxt", "operation huge(A: matrix[100000, 3]) { A := 2 * A }")
                    .generate("huge")
                    .code())
        .hasMessageContainingAll("own.dxt:1", "at most 2048");
    assertThatThrownBy(() -> c("sve")).hasMessageContaining("unknown instruction set 'sve'");
    assertThatThrownBy(() -> Dxter.forTarget("cblas").isa("avx2"))
        .hasMessageContaining("does not take --isa");
    assertThatThrownBy(() -> Dxter.forTarget("cblas").batch().generate("gemm-nn"))
        .hasMessageContaining("does not take --batch");
  }
}
