package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts in {@code gpu} say what ran where, here with stand-ins for nvcc and the device. */
class GpuSamplesTest {
  private static final String PREPARE =
      "DXTER=./dxter '" + Cli.CHECKOUT.resolve("gpu/prepare") + "' ";
  private static final String RUN =
      " SIZE=200 NVCC='%s' moved/run || echo status $?"
          .formatted(Cli.CHECKOUT.resolve("dxt-c/src/test/resources/lift/device/nvcc"));

  @TempDir Path folder;

  /** Runs a line in the folder, which must succeed and print no complaint. */
  private String shell(String line) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Tools.orSkip(
          () -> {
            toolchain.requireLibrary(Toolchain.Tool.CC, "stddef.h", "lapacke", "liblapacke-dev");
            return true;
          });
      Toolchain.Run run =
          toolchain.run(
              Tools.SHELL,
              List.of("-ec", "cd \"$0\"; " + line, "" + folder),
              Map.of("OMP_NUM_THREADS", "2", "OMP_WAIT_POLICY", "passive"));
      assertThat(run.errors()).isEmpty();
      assertThat(run.status()).isZero();
      return run.output();
    }
  }

  @Test
  void theyTellADeviceFromTheFallbackAndFromAWrongResult() {
    Cli.write(folder, "dxter", "#!/bin/sh\nexec '" + String.join("' '", Cli.JAVA) + "' \"$@\"\n");
    shell("chmod +x dxter; " + PREPARE + "made heat normal; mv made moved");

    assertThat(shell(RUN))
        .containsPattern("heat +same +GPU +100 +0 +\\d+\\.\\d+ +\\d+\\.\\d+")
        .containsPattern("normal +(same|close) +GPU")
        .contains("All samples agree")
        .doesNotContain("status");
    assertThat(shell("NO_GPU=1" + RUN))
        .containsPattern("heat +same +FALLBACK +0 +100 +\\S+ +-")
        .contains("NOT RUN ON A GPU: heat normal.", "no CUDA-capable device", "status 3");
    assertThat(shell("rm -r moved/normal; sed -i 's/0[.]7 /0.70001 /' moved/heat/*.cu;" + RUN))
        .containsPattern("heat +DIFFERS")
        .contains("FAILED: heat.", "status 1");
  }

  @Test
  void aFolderIsNeitherOverwrittenNorLeftHalfWritten() {
    String tries = "mkdir old; for words in old 'new heet' 'new heat'; do %s $words 2>&1 || true;";
    assertThat(shell(tries.formatted(PREPARE) + " done; echo left: *"))
        .contains("old exists already", "no sample is named heet", "./dxter", "left: old\n");
  }
}
