package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users' own statements are fused too, and run right on the simulated grid. */
class OwnFusionTest {
  @TempDir Path folder;

  private Dxter with(String seeds) throws IOException {
    return Dxter.forTarget("elemental")
        .knowledge(Files.writeString(folder.resolve("f.dxt"), seeds));
  }

  private static boolean fused(Implementation implementation) {
    return implementation.derivation().stream().anyMatch(step -> step.rule().equals("fuse"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          A := chol(A)  B := inv(tril(A)) * B                       | true
          A := chol(A)  C := C * inv(tril(A))'                      | true
          A := chol(A)  B := inv(tril(A))' * B                      | false
          B := inv(L) * B  C := C * inv(L)'                         | true
          B := inv(L) * B  L := inv(tril(L))                        | true
          B := inv(L) * B  C := C * inv(tril(A))'                   | false
          B := inv(L) * B  B := L * B                               | false
          A := chol(A)  C := C * inv(tril(A))  A := inv(tril(A))    | false
          """)
  void ownSeedsFuseThroughViewsOnlyWhereThatIsRight(String statements, boolean fuses)
      throws IOException {
    String operands = "A: hermitian[n, n], L: triangular[n, n], B: matrix[n, k], C: matrix[m, n]";
    Implementation best =
        with("operation f(%s) { %s }".formatted(operands, statements)).generate("f");
    assertThat(fused(best)).isEqualTo(fuses);
    assertThat(best.verify()).matches(Verdict::passed);
  }
}
