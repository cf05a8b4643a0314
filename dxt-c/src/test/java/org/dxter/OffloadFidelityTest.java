package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An offloaded program does what its original does, on PoCL and on a stand-in for CUDA. */
class OffloadFidelityTest {
  static final Path SOURCES = Lifts.SOURCES.resolveSibling("offload");
  private static final Path SURROUNDINGS = SOURCES.resolve("surroundings.c");
  static final String KERNELS =
      "${CXX:-c++} -Wall -Wextra -Werror -I" + Lifts.SOURCES.resolve("device") + " -x c++ -c ";
  private static final String LAUNCH = "dxter: threads";

  /** Holds the programs {@code original}, {@code opencl} and {@code cuda}. */
  @TempDir static Path built;

  @TempDir Path folder;

  @BeforeAll
  static void build() {
    OffloadTest.requireOpenCl();
    Loops loops = new Loops(built);
    Lifts lifts = new Lifts(built);
    loops.offload(Loops.ALL_OPENCL, SURROUNDINGS).requireAsCommented();
    lifts.shell(
        "$CC -frounding-math '%s' -lm -pthread -o original; $CC -frounding-math out.c '%s' %s"
                .formatted(
                    SURROUNDINGS,
                    SOURCES.resolve("poor_opencl.c"),
                    "-Wl,--wrap=clGetDeviceInfo,--wrap=clBuildProgram,--wrap=clEnqueueNDRangeKernel")
            + " -lOpenCL -lm -pthread -o opencl; mkdir none");
    loops.offload(Offloader.forTarget("cuda").minWork(0), SURROUNDINGS);
    lifts.shell(
        KERNELS
            + "-ffp-contract=off out-kernels.cu; $CC -frounding-math -c out.c;"
            + " $CC out.o out-kernels.o -lstdc++ -lm -pthread -o cuda");
  }

  private static String agreed(String program, String name, String environment) {
    return agreed(built, program, name, environment);
  }

  /** Runs a case, which must print what the original does, and returns its trace. */
  static String agreed(Path built, String program, String name, String environment) {
    Lifts lifts = new Lifts(built);
    assertThat(lifts.shell("DXT_TRACE=1 %s ./%s %s 2>trace".formatted(environment, program, name)))
        .as(environment)
        .isNotEmpty()
        .isEqualTo(lifts.shell("./original " + name));
    return Fixtures.read(built.resolve("trace"));
  }

  @ParameterizedTest
  @CsvSource({
    "threads, bytes to compare with",
    "meddling, bytes to compare with",
    "leak, bytes to the host",
    "fork, no device after a fork",
    "modes, no device for these floating-point modes",
    "errno, a function may set errno",
    "wrap, left on the host",
    "edge, bytes to the device 32264"
  })
  void theProgramNoticesNothing(String name, String traced) {
    assertThat(agreed("opencl", name, "")).contains(LAUNCH, traced);
    assertThat(agreed("cuda", name, "")).contains(LAUNCH, traced);
  }

  @ParameterizedTest
  @CsvSource({
    "opencl, OCL_ICD_VENDORS=none/",
    "opencl, POOR=no-doubles",
    "opencl, POOR=no-build",
    "cuda, NO_GPU=1",
    "cuda, GPU_NO_IMAGE=1",
    "cuda, GPU_DIES_AT=2"
  })
  void theLoopsRunWithoutAUsableDevice(String program, String environment) {
    assertThat(agreed(program, "plain", environment))
        .contains("no usable device", "left on the host")
        .doesNotContain(LAUNCH);
  }

  @Test
  void memoryMayRunOutAtAnyTime() {
    assertThat(agreed("opencl", "plain", "POOR=no-memory")).contains(LAUNCH, "left on the host");
    assertThat(agreed("cuda", "plain", "GPU_BYTES=40000"))
        .contains(LAUNCH)
        .doesNotContain("left on the host");
    String sweep = "for at in $(seq 40); do GPU_FULL_AT=$at %s ./cuda errno; done | sort | uniq -c";
    Lifts lifts = new Lifts(built);
    String expected = lifts.shell(sweep.formatted("").replace("cuda", "original"));
    for (String more : List.of("", "GPU_STAYS_FULL=1", "GPU_STAYS_FULL=1 GPU_BYTES=20000")) {
      assertThat(lifts.shell(sweep.formatted(more))).as(more).isEqualTo(expected);
    }
  }

  @Test
  void aDeviceThatDiesAmongTilesLeavesNothingHalfWritten() {
    assertThat(agreed("cuda", "plain", "GPU_BYTES=10000 GPU_DIES_AT=4"))
        .contains(LAUNCH, "bytes to the host", "left on the host");
  }

  @Test
  void resultsThatAreLostEndTheProgram() {
    assertThat(Scratch.shell(built, "GPU_DIES_AT=4 ./cuda plain 2>&1 || echo status $?"))
        .contains("its results are lost", "status 1");
  }

  @Test
  void kernelsThatFuseAreNotUsed() {
    assumeTrue(Fixtures.read(Path.of("/proc/cpuinfo")).contains(" fma "), "this CPU has no FMA");
    Scratch.shell(
        built,
        KERNELS
            + "-O2 -mfma -ffp-contract=fast out-kernels.cu -o fused.o; $CC out.o fused.o"
            + " -lstdc++ -lm -pthread -o fused");
    assertThat(agreed("fused", "plain", "")).contains("-fmad=false").doesNotContain(LAUNCH);
  }

  private String onOpenCl(String flags) {
    return Scratch.shell(
        folder,
        "$CC '-I%s' out.c %s -lOpenCL -lm; DXT_TRACE=1 ./a.out 2>trace".formatted(SOURCES, flags));
  }

  private long launches() {
    return Fixtures.read(folder.resolve("trace"))
        .lines()
        .filter(line -> line.startsWith(LAUNCH))
        .count();
  }

  @Test
  void randomKernelsGiveTheSameBitsOnHardData() {
    Path source =
        Fixtures.write(
            folder,
            "random.c",
            new RandomKernels(new Random(Long.getLong("dxter.seed", 1))).source(6));
    Report run = new Loops(folder).offload(Loops.ALL_OPENCL.exact(), source, "-I" + SOURCES);
    run.requireAsCommented();
    List<String> expected =
        Scratch.shell(folder, "$CC '-I%s' random.c -lm; ./a.out".formatted(SOURCES))
            .lines()
            .toList();
    assertThat(String.join("", expected)).contains("nan", "inf", "0x0.0");
    assertThat(onOpenCl("").lines().toList()).isEqualTo(expected);
    assertThat(launches()).isBetween(40L, 72L);
    assertThat(onOpenCl("-DDXT_DEVICE_BYTES=2200").lines().toList()).isEqualTo(expected);
    assertThat(launches()).as("in tiles").isGreaterThan(150);
  }

  @Test
  void functionsSetErrnoAsTheHostsDoAndAreLeftWhereResultsMustBeExact() {
    Path source = SOURCES.resolve("functions.c");
    Loops loops = new Loops(folder);
    assertThat(loops.offload(Loops.ALL_OPENCL.exact(), source).text())
        .contains("left: it calls exp, which a device rounds differently");
    loops.offload(Loops.ALL_OPENCL, source).requireAsCommented();
    assertThat(onOpenCl("")).isEmpty();
    assertThat(launches()).isGreaterThan(300);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a[i] = 1 / a[i] | return fetestexcept(FE_DIVBYZERO) | reads the floating-point flags",
        "if (on[i]) a[i]++ | return 0                         | which part of a"
      })
  void whatADeviceWouldGetWrongIsLeft(String statement, String after, String why) {
    Path source =
        Fixtures.write(
            folder,
            "left.c",
            """
            #include <fenv.h>
            int f(int n, double *a, const int *on) {
              for (int i = 0; i < n; i++) %s;
              %s;
            }
            """
                .formatted(statement, after));
    assertThat(new Loops(folder).offload(Loops.ALL_OPENCL, source).text()).contains("left: ", why);
  }
}
