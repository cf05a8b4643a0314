package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that use the runtime as a caller would, beside a generated Cholesky factorization. */
class RuntimeTest {
  @ParameterizedTest
  @ValueSource(strings = {"moves.cpp", "buffers.cpp", "pivots.cpp", "kernels.cpp"})
  void programPassesOnSixRanks(String program) {
    Tools.requireMpi();
    Implementation chol = Dxter.forTarget("elemental").generate("chol-l");
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      chol.writeCode(toolchain.path("chol.hpp"));
      chol.writeRuntime(toolchain.path(""));
      toolchain.write(Bundle.files("programs", program, "checks.hpp"));
      toolchain.compile(Tools.MPICXX, program + " -std=c++17 -o test -lopenblas");
      Toolchain.Run run =
          Tools.orSkip(
              () -> toolchain.run(Tools.MPIRUN, List.of("-n", "6", "./test"), Tools.LAUNCH));
      assertThat(run.output()).as(run.errors()).isEqualTo("passed\n");
      assertThat(run.status()).isZero();
    }
  }
}
