package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The operations that no target knows, and that are text alone. */
class OthersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "sylvester | sylv-by-rows | C0 - A01 | C0 + A01",
        "sylvester | sylv-entry | A + B | A + conj(B)",
        "sylvester | lyap-by-panels | A11' | transpose(A11)",
        "ldl | ldl-by-panels | A21 * W' | A21 * A21'",
        "ldl | ldl-by-entries | A211 / real(A11) | A211 / abs(A11)",
        "qr | qr-by-panels | triu(T)' * W | triu(T) * W",
      })
  void plantedFaultIsCaught(String file, String rule, String right, String wrong)
      throws IOException {
    String mutant =
        Cli.mutant("dla/" + file + ".dxt", "refinement " + rule, "mutant", right, wrong);
    assertThat(Dxter.forTarget("elemental").knowledge("own.dxt", mutant).check("mutant"))
        .isNotEmpty()
        .noneMatch(Verdict::passed);
  }

  @Test
  void unblockedProductsAndSolvesAreRightNatively() {
    Implementation medley =
        Dxter.forTarget("blis")
            .generate(Cli.CHECKOUT + "/dxt-cli/src/test/resources/unblocked.dxt");
    assertThat(medley.code()).doesNotContain("_kernel(");
    assertThat(Tools.orSkip(medley::verifyNative)).isNotEmpty().allMatch(Verdict::passed);
  }

  @Test
  void noJavaAndNoRuntimeNamesThem() throws IOException {
    Pattern names =
        Pattern.compile("(?i)(?<!-)\\b(sylv|sylvester|lyap|lyapunov|ldl|qr|geqrf|householder)\\b");
    try (Stream<Path> files = Files.walk(Cli.CHECKOUT)) {
      assertThat(
              files.filter(
                  file ->
                      Cli.CHECKOUT
                          .relativize(file)
                          .toString()
                          .matches(
                              "dxt-(core|dla|codegen|blis|elemental)/src/main/.*\\.(java|c|h|cpp|hpp)")))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContainPattern(names));
    }
  }
}
