package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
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

  @Test
  void updatesOfDifferentMatricesShareOneGatherAndCopyIt() throws IOException {
    String seed =
        """
        operation f(A: hermitian[n, n], B: hermitian[n, n], X: matrix[n, m]) {
          B := chol(B)  A := inv(tril(B)) * full(A) * inv(tril(B))'  X := inv(tril(B)) * X
        }
        """;
    Implementation best = with(seed).generate("f");
    assertThat(best.code()).containsOnlyOnce("for (").contains("duplicate [");
    assertThat(best.cost()).isLessThan(with(seed).without("fuse").generate("f").cost());
    assertThat(best.verify()).matches(Verdict::passed);
  }

  @Test
  void loopThatReadsPivotsIsRefusedAndNotMisprinted() throws IOException {
    String rule =
        """
        refinement lu-late: A, P := lu(A, P)
         => sweep A diagonal, P down {
              [A11; A21], P1 := lu([A11; A21], P1)  [A12; A22] := swap_rows(P1, [A12; A22])
              A12 := inv(trilu(A11)) * A12  A22 := A22 - A21 * A12
            }
            sweep A diagonal, P down { [A10; A20] := swap_rows(P1, [A10; A20]) }
        """;
    Dxter late = with(rule).without("lu-var5").without("lu-left").without("lu-crout");
    assertThat(late.generate("lu").verify()).matches(Verdict::passed);
    assertThatThrownBy(() -> late.without("fuse").generate("lu").verify())
        .hasMessageContaining("lu-late: pivots can only be set");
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
          A := chol(A)  B := inv(tril(A)) * B  C := C * inv(tril(A))' | true
          B := inv(L) * B  B := L * B                               | false
          A := chol(A)  C := C * inv(tril(A))  A := inv(tril(A))    | false
          """)
  void ownSeedsFuseThroughViewsOnlyWhereThatIsRight(String statements, boolean fuses)
      throws IOException {
    String operands = "A: hermitian[n, n], L: triangular[n, n], B: matrix[n, k], C: matrix[m, n]";
    Implementation best =
        with("operation f(%s) { %s }".formatted(operands, statements))
            .without("careful-*")
            .generate("f");
    assertThat(fused(best)).isEqualTo(fuses);
    assertThat(best.verify()).matches(Verdict::passed);
  }
}
