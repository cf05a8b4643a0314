package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lifted code against its loops, on seeded data that is badly scaled, not finite, or cancels. */
class LiftExtremesTest {
  private static final Path FORMS = Lifts.SOURCES.resolve("forms.c");
  private static final Path HAZARDS = Lifts.SOURCES.resolve("hazards.c");
  private static final long SEED = Long.getLong("dxter.seed", 1);

  /** Netlib's BLAS and BLIS skip terms with a zero, where OpenBLAS pads triangles with zeros. */
  private static final List<String> LIBRARIES =
      List.of("", "$L/blas/libblas.so.3 $L/lapack/liblapack.so.3", "$L/blis-openmp/libblas.so.3");

  @TempDir Path folder;

  private static void requireAgreement(Path source, Report run, Map<String, String> verdicts) {
    Map<String, String> cases = Lifts.cases(source);
    assertThat(verdicts).containsOnlyKeys(cases.keySet());
    verdicts.forEach(
        (name, verdict) ->
            assertThat(verdict)
                .as(cases.get(name))
                .isEqualTo(run.changes(name) ? "agrees by calls" : "agrees by loops"));
  }

  private static String draws(int count, String kinds) {
    return "./extremes %d %d %s".formatted(SEED, count, kinds);
  }

  private static Path all(Lifts lifts) {
    return lifts.withCases(
        ImmutableList.copyOf(
            Iterables.concat(Lifts.cases(FORMS).values(), Lifts.cases(HAZARDS).values())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"double", "float"})
  void everyFormAgreesOnEveryLibrary(String type) {
    Lifts lifts = new Lifts(folder);
    Path source = all(lifts);
    Report run = lifts.lift(source, lifts.small(Lifts.CBLAS), "-DSIDE=1", "-DT=" + type);
    run.requireAsCommented();
    lifts.build(source, "extremes", "-DT=" + type, Lifts.BLAS);
    String prefix = "/usr/lib/" + lifts.shell("cc -print-multiarch").strip();
    for (String library : LIBRARIES) {
      String preload = "LD_PRELOAD='%s' ".formatted(library.replace("$L", prefix));
      requireAgreement(source, run, lifts.verdicts(preload + draws(72, "snsnpa")));
    }
  }

  @Test
  void callsOfCublasAgreeOnAStandIn() {
    Lifts lifts = new Lifts(folder);
    Report run = lifts.lift(HAZARDS, lifts.small(Lifts.CUBLAS), "-DSIDE=1");
    lifts.build(HAZARDS, "extremes", Lifts.DEVICE, Lifts.BLAS);
    requireAgreement(HAZARDS, run, lifts.verdicts(draws(72, "snsnpa")));
  }

  @Test
  void differencesAndQuotientsStayExact() {
    Lifts lifts = new Lifts(folder);
    RandomNests nests = new RandomNests(new Random(SEED));
    Path source = lifts.withCases(IntStream.range(0, 80).mapToObj(nests::difference).toList());
    Report run = lifts.lift(source, lifts.small(Lifts.CBLAS), "-DSIDE=1");
    lifts.build(source, "extremes", "-Wno-misleading-indentation", Lifts.BLAS);
    requireAgreement(source, run, lifts.verdicts(draws(3, "c")));
    assertThat(run.text()).contains("lifted to cblas_dgemm, plain loops");
  }

  @Test
  void exactLiftingKeepsEveryBit() {
    Lifts lifts = new Lifts(folder);
    Path source = all(lifts);
    Report run = lifts.lift(source, lifts.small(Lifts.CBLAS).exact(), "-DSIDE=1");
    assertThat(run.text())
        .contains("in copy: lifted", "in scal: lifted", "in gemm: left: calls could round it");
    lifts.build(source, "extremes", "", Lifts.BLAS);
    requireAgreement(source, run, lifts.verdicts(draws(20, "snsnc") + " exactly"));
  }
}
