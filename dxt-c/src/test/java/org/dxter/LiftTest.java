package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lifted code is compiled, and run against the loops that it came from. */
@Execution(ExecutionMode.CONCURRENT) // It takes the longest, and would otherwise end alone.
class LiftTest {
  private static final Path FORMS = Lifts.SOURCES.resolve("forms.c");
  private static final String BY_CALLS = "agrees by calls";
  private static final String BY_LOOPS = "agrees by loops";

  @TempDir Path folder;

  /** Every case must agree, and those that the report calls lifted must have run their calls. */
  private void requireAgreement(Path source, Report run, Map<String, String> verdicts) {
    assertThat(verdicts).containsOnlyKeys(Lifts.cases(source).keySet());
    verdicts.forEach(
        (name, verdict) ->
            assertThat(verdict).as(name).isEqualTo(run.changes(name) ? BY_CALLS : BY_LOOPS));
  }

  @ParameterizedTest
  @CsvSource({"forms.c, double", "forms.c, float", "lookalikes.c, double"})
  void nestsBecomeWhatTheirCommentsSay(String name, String type) {
    Lifts lifts = new Lifts(folder);
    Path source = Lifts.SOURCES.resolve(name);
    Report run = lifts.lift(source, lifts.small(Lifts.CBLAS), "-DSIDE=1", "-DT=" + type);
    run.requireAsCommented();
    requireAgreement(source, run, lifts.compare(source, "-DT=" + type, Lifts.BLAS));
  }

  @Test
  void aLostGuardOrAWrongCallShows() {
    Lifts lifts = new Lifts(folder);
    Path source =
        lifts.withCases(
            Maps.filterKeys(Lifts.cases(FORMS), Set.of("axpy", "gemv", "syrk")::contains).values());
    lifts.lift(source, lifts.small(Lifts.CBLAS), "-DSIDE=1");
    String lifted = Fixtures.read(folder.resolve("lifted.c"));
    Fixtures.write(
        folder,
        "lifted.c",
        lifted
            .replace("DXT_APART(&a", "1 + DXT_APART(&a")
            .replace("DXT_APART(&x", "1 + DXT_APART(&x")
            .replace("r, CblasLower", "r, CblasUpper"));
    assertThat(lifts.compare(source, "", Lifts.BLAS))
        .hasEntrySatisfying("gemv", each -> assertThat(each).startsWith("differs"))
        .hasEntrySatisfying("syrk", each -> assertThat(each).startsWith("differs"));
  }

  @Test
  void callsOfCublasAgreeOnAStandIn() {
    Lifts lifts = new Lifts(folder);
    Report run = lifts.lift(FORMS, lifts.small(Lifts.CUBLAS), "-DSIDE=1");
    assertThat(run.text())
        .contains(
            "in functions_of_entries: lifted to dxt_kernel_",
            "in mataccscal: lifted to cublasDgeam");
    requireAgreement(FORMS, run, lifts.compare(FORMS, Lifts.DEVICE, Lifts.BLAS));
    assertThat(lifts.shell("OMP_NUM_THREADS=1 NO_GPU=1 ./compare"))
        .contains("gemm " + BY_LOOPS)
        .doesNotContain("calls", "differs");
  }

  @Test
  void generatedKernelsAgree() {
    Lifts lifts = new Lifts(folder);
    Set<String> names = Set.of("axpy", "gemm", "syr2k", "trmm_in_place", "cholesky_by_rows", "lu");
    Path source = lifts.withCases(Maps.filterKeys(Lifts.cases(FORMS), names::contains).values());
    Report run = lifts.lift(source, Lifter.forTarget("blis"), "-DSIDE=1");
    assertThat(run.text().lines())
        .filteredOn(line -> line.contains("lifted_cases_"))
        .hasSize(names.size() - 1);
    lifts.shell("$CC -c dxter-kernels/*.c; ar rc kernels.a *.o");
    String kernels = "kernels.a -pthread";
    requireAgreement(source, run, lifts.compare(source, "", kernels));
    // For even n, each kernel now claims to have failed, after it has written its results.
    String failing =
        Fixtures.read(folder.resolve("lifted.c")).replace("!lifted_", "n % 2 & !lifted_");
    Fixtures.write(folder, "lifted.c", failing);
    lifts.build(source, "extremes", "", kernels);
    requireAgreement(source, run, lifts.verdicts("./extremes 1 120 snsnpa"));
  }

  @Test
  void randomNestsKeepTheirMeaning() {
    Lifts lifts = new Lifts(folder);
    RandomNests nests = new RandomNests(new Random(Long.getLong("dxter.seed", 1)));
    List<String> forms =
        List.copyOf(
            Maps.filterValues(Lifts.cases(FORMS), text -> !text.matches("(?s).*(#pragma|cube).*"))
                .values());
    Path source =
        lifts.withCases(
            IntStream.range(0, 200)
                .mapToObj(at -> at % 2 == 0 ? nests.invention(at) : nests.mutant(forms, at))
                .toList());
    lifts.lift(source, lifts.small(Lifts.CBLAS), "-DSIDE=1");
    Map<String, String> verdicts =
        lifts.compare(
            source,
            "-ftrivial-auto-var-init=zero -Wno-unused-but-set-variable -Wno-misleading-indentation",
            Lifts.BLAS);
    Map<String, String> cases = Lifts.cases(source);
    verdicts.forEach(
        (name, verdict) -> assertThat(verdict).as(cases.get(name)).startsWith("agrees"));
    assertThat(Maps.filterValues(verdicts, BY_CALLS::equals)).hasSizeBetween(100, 190);
  }

  private static void requireClose(String expected, String found) {
    double[] wanted = Stream.of(expected.split("\\s+")).mapToDouble(Double::parseDouble).toArray();
    assertThat(Stream.of(found.split("\\s+")).mapToDouble(Double::parseDouble).toArray())
        .hasSizeGreaterThan(40)
        .doesNotContain(Double.NaN)
        .containsExactly(wanted, within(1e-10));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cg", "gmres", "jacobi", "matexp", "mcl", "qr"})
  void workloadsAgree(String name) {
    Lifts lifts = new Lifts(folder);
    Path source = Lifts.SOURCES.resolve(name + ".c");
    String expected = lifts.shell("$CC '" + source + "' -lm; ./a.out");
    lifts.lift(source, Lifts.CBLAS).requireAsCommented();
    requireClose(
        expected, lifts.shell("$CC -O2 -fopenmp lifted.c " + Lifts.BLAS + " -lm; ./a.out"));
    assertThat(lifts.lift(source, Lifts.CUBLAS).text()).contains("cublasDgem");
    for (String flags : List.of(Lifts.DEVICE, Lifts.DEVICE + " -U__CUDACC__")) {
      requireClose(
          expected, lifts.shell("$CC " + flags + " lifted.c " + Lifts.BLAS + " -lm; ./a.out"));
    }
  }

  @Test
  void dataClausesMoveEachArrayOnce() {
    Lifts lifts = new Lifts(folder);
    lifts.lift(Lifts.SOURCES.resolve("jacobi.c"), Lifts.CUBLAS);
    Fixtures.write(
        folder,
        "count.c",
        "#include <stdio.h>\n"
            + "extern size_t moved[2];\n"
            + "__attribute__((destructor)) void show(void) { printf(\"%zu %zu\", moved[0] / 8,"
            + " moved[1] / 8); }\n");
    // T, c and x go there, and x and old come back.
    String counts =
        lifts.shell(
            "$CC "
                + Lifts.DEVICE
                + " -U__CUDACC__ lifted.c count.c "
                + Lifts.BLAS
                + " -lm; ./a.out | tail -n 1");
    assertThat(counts).isEqualTo((200 * 200 + 2 * 200) + " " + 2 * 200);
  }

  @Test
  void nvccCompilesAndLinks() {
    Lifts lifts = new Lifts(folder);
    String nvcc = "nvcc ${NVCC_FLAGS:-} ";
    String probe =
        "echo '#include <cublas_v2.h>' > probe.c; "
            + nvcc
            + "-E probe.c >/dev/null 2>&1 && echo found; true";
    Assumptions.assumeTrue(
        lifts.shell(probe).contains("found"), "nvcc with cuBLAS is not installed");
    lifts.lift(Lifts.SOURCES.resolve("matexp.c"), Lifts.CUBLAS);
    assertThat(
            lifts.shell(
                nvcc
                    + "-x cu lifted.c -lcublas -o both; "
                    + nvcc
                    + "lifted.c -lcublas -o host; nm -C both"))
        .contains("dxt_kernel_");
  }
}
