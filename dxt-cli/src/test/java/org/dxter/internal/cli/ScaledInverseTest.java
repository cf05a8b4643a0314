package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.internal.codegen.files.Toolchain;
import org.junit.jupiter.api.Test;

/** A printed inverse of a triangle whose rows differ in scale by more than a double's range. */
class ScaledInverseTest {
  private static final String PROGRAM =
      """
      #include <math.h>
      #include <stdio.h>
      #include "dxt_blis.h"
      int dxter_triinv_l(dxt_diag diag, dxt_matrix A);
      enum { N = 100 };
      static double a[N * N];
      static double scale(int i) { return i < N / 2 ? 0x1p-700 : 0x1p700; }
      int main(void) {
        // Ones on and below the diagonal have an inverse with 1 on it, and -1 just below.
        for (int j = 0; j < N; j++)
          for (int i = j; i < N; i++) a[i + j * N] = scale(i);
        int wrong = dxter_triinv_l(DXT_NON_UNIT, dxt_view(DXT_DOUBLE, a, N, N, N));
        for (int j = 0; j < N; j++)
          for (int i = 0; i < N; i++) wrong += a[i + j * N] != ((i == j) - (i == j + 1)) / scale(j);
        printf("%d wrong", wrong);
      }
      """;

  @Test
  void isExact() {
    Implementation inverse = Dxter.forTarget("blis").generate("triinv-l");
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Tools.orSkip(
          () -> {
            toolchain.requireLibrary(Toolchain.Tool.CC, "blis.h", "blis", "libblis-openmp-dev");
            return toolchain;
          });
      inverse.writeRuntime(toolchain.path(""));
      toolchain.write(Map.of("main.c", PROGRAM, "inverse.c", inverse.code()));
      Toolchain.Run run =
          toolchain.run(
              Tools.SHELL,
              List.of("-ec", "cc main.c inverse.c dxt_*.c -lblis -lm -pthread; ./a.out"),
              Map.of());
      assertThat(run.output()).as(run.errors()).isEqualTo("0 wrong");
    }
  }
}
