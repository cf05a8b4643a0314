package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ListMultimap;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The runtime's generated kernels. The tests of the library run those for this processor. */
class MicrokernelsTest {
  /** Between them they call every kernel. */
  private static final String SEEDS =
      "gemm-nt gemm-cc herk-ln syrk-ut hemm-ru trmm-lln trsm-*ln trsm-ruc chol-* potri-* lu"
          + " lu-nopiv two-sided-trmm-l two-sided-trsm-u";

  @Test
  void neonIsRightUnderAnEmulator() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("CC", "aarch64-linux-gnu-gcc");
    environment.put("CXX", "aarch64-linux-gnu-g++");
    environment.put("DXTER_EMULATOR", "qemu-aarch64 -L /usr/aarch64-linux-gnu");
    Blis blis = new Blis();
    List<Generated> all =
        new Generator(blis, Settings.DEFAULT.parameter("size", 100), List.of(SEEDS.split(" ")))
            .generateAll(Search.Progress.SILENT);
    try (Toolchain toolchain = new Toolchain(environment)) {
      all.forEach(each -> Driver.record(each, toolchain));
      ListMultimap<String, CheckResult> verdicts =
          Tools.orSkip(() -> blis.verifyNative(all, Optional.empty(), toolchain));
      assertThat(verdicts.keySet()).hasSameSizeAs(all);
      assertThat(verdicts.values()).allMatch(CheckResult::passed);
    }
  }

  @Test
  void modelLeavesAFewTilesAndEachIsTimed() {
    Tools.requireCompiler();
    assertThat(Tile.candidates(new Microkernels.Unit("avx2", 'd', Optional.empty()).knowledge()))
        .containsExactly(
            new Tile(32, 3, 4, 4),
            new Tile(32, 2, 6, 1),
            new Tile(32, 2, 6, 4),
            new Tile(32, 3, 4, 1));
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      assertThat(TileRace.rates(Microkernels.running(toolchain), toolchain).values())
          .isNotEmpty()
          .allMatch(rate -> rate > 0);
    }
  }

  private static Dxter withTile(int high, int wide) {
    String text =
        "parameter tile_vector = 32 parameter tile_high = %s parameter tile_wide = %s parameter"
            + " tile_unroll = 1";
    return Dxter.forTarget("blis").size(100).knowledge("tile.dxt", text.formatted(high, wide));
  }

  @Test
  void anotherTileIsRightToo() {
    Checks.assertRightNatively(withTile(2, 6).generateAll(SEEDS.split(" ")));
  }

  @Test
  void tileThatDoesNotFitIsRefused(@TempDir Path folder) {
    assertThatThrownBy(() -> withTile(5, 6).generate("gemm-nn").writeRuntime(folder))
        .hasMessageContaining("avx2 has no tile with {tile_high=5");
  }

  @Test
  void dotProductsAreRight() {
    List<Implementation> thin =
        Dxter.forTarget("blis").size("n", 2).generateAll("gemm-tn", "gemm-cn");
    assertThat(thin).allMatch(each -> each.code().contains("dxt_dot_kernel"));
    Checks.assertRightNatively(thin);
  }

  @Test
  void driverTakesTheKernelsThatAreWishedFor() {
    Tools.requireCompiler();
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("DXT_KERNELS", "portable");
    try (Toolchain toolchain = new Toolchain(environment)) {
      assertThat(Microkernels.running(toolchain)).isEqualTo("portable");
    }
  }

  @ParameterizedTest
  @CsvSource({"avx2, d", "avx512, z"})
  void rulesPassTheirChecks(String isa, char type) {
    Dxter dxter =
        Dxter.forTarget(Fixtures.CHECKOUT.resolve("knowledge-bases/microkernels"))
            .isa(isa)
            .type(type);
    String rules =
        "pack-* dot* multiply-* update-* sums-* solve-in-* take-* substitute-* tiny-*"
            + " panel-by-reflectors reflect-few-* *-one-by-one block-reflector-by-* reflector-by-*"
            + " *-in-lanes *-on-a-corner gemv-by-dots less-pair-* both-ways-* row-by-dots";
    for (String pattern : rules.split(" ")) {
      assertThat(dxter.check(pattern)).as(pattern).isNotEmpty().allMatch(Verdict::passed);
    }
  }
}
