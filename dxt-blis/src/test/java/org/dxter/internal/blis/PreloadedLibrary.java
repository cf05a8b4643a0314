package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tests that preload the library under Netlib's testers and under Python. */
abstract class PreloadedLibrary extends BuiltLibrary {
  private static String[] names(String type, String routines) {
    return Stream.of(routines.split(" ")).map(name -> type + name + "_").toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource({
    "s, 6, best",
    "d, 6, best",
    "c, 9, best",
    "z, 9, best",
    "s, 6, portable",
    "d, 6, portable",
    "c, 9, portable",
    "z, 9, portable"
  })
  void netlibsBlasTestersPass(String type, int routines, String kernels) {
    String fortran =
        preloaded(
            "DXT_KERNELS="
                + kernels
                + " $1/blas/xblat3X <$1/blas/Xblat3.in; cat Xblat3.out".replace("X", type),
            type + "gemm_",
            type + "trsm_");
    String c =
        preloaded("$1/blas/xXcblat3 <$1/blas/Xin3".replace("X", type), "cblas_" + type + "gemm");
    assertThat(fortran + c).doesNotContain("*****");
    assertThat(fortran.lines().filter(line -> line.contains("PASSED"))).hasSize(2 * routines);
    assertThat(c.lines().filter(line -> line.contains("PASSED"))).hasSize(3 * routines);
  }

  @ParameterizedTest
  @CsvSource({"s, SCOPY", "d, DCOPY", "c, CCOPY", "z, ZCOPY"})
  void netlibsTesterOfCopiesPasses(String type, String routine) {
    assertThat(preloaded("$1/blas/xblat1" + type, names(type, "copy")))
        .containsPattern(routine + "\\s+-+ PASS")
        .doesNotContain("FAIL");
  }

  @ParameterizedTest
  @CsvSource({
    "s, 16, symv ger",
    "d, 16, symv ger",
    "c, 17, hemv geru gerc",
    "z, 17, hemv geru gerc"
  })
  void netlibsLevel2TestersPass(String type, int routines, String own) {
    for (String kernels : new String[] {"best", "portable"}) {
      String output =
          preloaded(
              "DXT_KERNELS="
                  + kernels
                  + " $1/blas/xblat2X <$1/blas/Xblat2.in; cat Xblat2.out".replace("X", type),
              names(type, "gemv trsv trmv " + own));
      assertThat(output).doesNotContain("*****");
      assertThat(output.lines().filter(line -> line.contains("PASSED"))).hasSize(2 * routines);
    }
  }

  @ParameterizedTest
  @CsvSource({"s, or, sy, 11", "d, or, sy, 11", "c, un, he, 13", "z, un, he, 13"})
  void netlibsLinearTestersPass(String type, String unitary, String form, int paths) {
    shell(
        "awk 'NR <= 16 || /^.(GE|PO|TR|SY|HE|QR|LQ|QL|LS) /' $1/lapack/%stest.in >paths.in"
            .formatted(type),
        netlib());
    String routines =
        "getrf getrs gesv getri potrf potrs posv potri trtri trtrs sytrf sytrs geqrf gelqf gels"
            + " Ugqr Umqr Umlq Umql Htrf Htrs".replace("U", unitary).replace("H", form);
    String output = preloaded("$1/lapack/xlintst" + type + " <paths.in", names(type, routines));
    assertThat(output).doesNotContain("failed", "***");
    assertThat(output.lines().filter(line -> line.contains("passed the threshold"))).hasSize(paths);
    assertThat(output.lines().filter(line -> line.contains("error exits"))).hasSize(paths);
  }

  @ParameterizedTest
  @CsvSource({"s, sy", "d, sy", "c, he", "z, he"})
  void netlibsEigenvalueTestersPass(String type, String form) {
    String[][] paths = {
      {type + "sg", form + "gst"}, {"sep", form + "trd"}, {"svd", "gebrd"}, {type + "ec", "trsyl"}
    };
    for (String[] path : paths) {
      String command = "$1/lapack/xeigtst%s <$1/lapack/%s.in".formatted(type, path[0]);
      String output = preloaded(command, names(type, path[1]));
      // On clustered eigenvalues (type 10), whether the host's drivers meet the threshold is a
      // matter of rounding. Netlib's own LAPACK misses it with about one seed in seven.
      assertThat(output.lines().filter(line -> line.contains(", result ")))
          .hasSizeLessThan(3)
          .allMatch(line -> path[0].equals("sep") && line.contains("type=10,"));
      assertThat(output.replaceAll(".ST drivers: +[12] out of +\\d+ tests failed", ""))
          .contains("passed the threshold")
          .doesNotContain("failed", "***", "Error in");
      // Netlib has no test of error exits on the path SG.
      if (!path[0].endsWith("sg")) {
        assertThat(output).contains("passed the tests of the error exits");
      }
    }
  }

  @Test
  void numpyRunsOnIt() {
    Tools.requirePython("numpy", "numpy");
    assertThat(
            preloaded(
                "/usr/bin/python3 through_numpy.py",
                "cblas_dgemm",
                "cblas_ssyrk",
                "zpotrf_",
                "dgesv_"))
        .isEqualTo("passed\n");
  }

  @Test
  void qrAndTheSolvesAreBackwardStableOnHardMatrices() {
    Tools.requirePython("scipy", "scipy");
    assertThat(
            preloaded(
                "/usr/bin/python3 hard_factorizations.py",
                "sgeqrf_",
                "zungqr_",
                "dormqr_",
                "cgetri_"))
        .isEqualTo("passed\n");
  }

  @Test
  void driversAreServedForEigenvaluesAloneAtLargeOrders() {
    Tools.requirePython("scipy", "scipy");
    String output =
        preloaded("DXT_VERBOSE=1 /usr/bin/python3 eigenvalues.py 2>&1", "dsyevd_", "zheevr_");
    assertThat(output).contains("passed\n").containsPattern("dsytrd +4 calls");
    assertThat(output.lines())
        .filteredOn(line -> line.matches(" +...ev[dr] +1 call .*"))
        .hasSize(8);
  }

  @Test
  void driversFindTheCallersLapackByEveryName() {
    String output =
        shell(
            """
            narrow="$1/lapack/liblapack.so.3 $1/blas/libblas.so.3 -lm"
            wide="$1/lapack64/liblapack64.so.3 $1/blas64/libblas64.so.3 -lm"
            run() { DXT_VERBOSE=1 LD_PRELOAD=$PWD/build/libdxtblas.so "$@" 2>>drivers; }
            cc '-DNAME(x)=x##_' -DINTEGER=int driver.c $narrow -o driver; run ./driver
            cc '-DNAME(x)=x##_' -DINTEGER=long -shared -fPIC driver.c $wide -o driver.so
            cc -DHOST driver.c -ldl -o driver; run ./driver ./driver.so
            renamed() {
              cc "-DNAME(x)=$1" -DSTAND_IN -shared -fPIC driver.c $3 -o stand-in.so
              cc "-DNAME(x)=$1" -DINTEGER=$2 driver.c ./stand-in.so -lm -o driver; run ./driver
            }
            renamed 'scipy_##x##_' int "$narrow"
            renamed 'scipy_##x##_64_' long "$wide"
            renamed 'x##_64_' long "$wide"
            grep -cE '^  dsyevd +1 call ' drivers
            cc '-DNAME(x)=x##_' -DINTEGER=int driver.c -Lbuild -ldxtblas -lm 2>&1 | grep -c 'undefined.*dsyevd_'
            """,
            netlib());
    String passedOn = "host, 0 1";
    assertThat(output.lines())
        .containsExactly("1 1", "1 1", passedOn, passedOn, passedOn, "5", "1");
  }

  @Test
  void openBlasIsToldToSpinBrieflyUnlessTheUserSaysOtherwise() {
    String show = "LD_PRELOAD=$PWD/build/libdxtblas.so printenv OPENBLAS_THREAD_TIMEOUT";
    assertThat(shell("unset OPENBLAS_THREAD_TIMEOUT; " + show)).isEqualTo("20\n");
    assertThat(shell("OPENBLAS_THREAD_TIMEOUT=28 " + show)).isEqualTo("28\n");
  }

  @Test
  void reductionsAndTheirKinAreAsAccurateAsTheReference() {
    Tools.requirePython("numpy", "numpy");
    assertThat(
            preloaded(
                "/usr/bin/python3 hard_reductions.py $1/lapack/liblapack.so.3",
                "dgebrd_",
                "zhetrd_"))
        .isEqualTo("passed\n");
  }
}
