package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineHeaderTest {
  private static KnowledgeBase knowledge(char type, String text) {
    Settings settings = Settings.DEFAULT.type(type).knowledge(new Source("mine", text));
    return new Loader(new Blis(), settings).load(List.of());
  }

  private static String header(char type, String text) {
    return MachineHeader.of(knowledge(type, text), Microkernels.SETS);
  }

  @Test
  void runtimeGetsTheSizesThatItsKernelsWereTunedFor() {
    assertThat(header('d', ""))
        .contains(
            "DXT_BLOCK_KC = 264, DXT_BLOCK_NC = 4080, DXT_BLOCK_IB = 24",
            "DXT_COMPLEX_FLOPS = 4",
            "(vector) == 32 ? ((bytes) == 4 ? 144 : (bytes) == 8 ? 72 : 36)",
            "(vector) == 64 ? ((bytes) == 4 ? 240 : (bytes) == 8 ? 240 : 240)");
  }

  @Test
  void headerFollowsTheText() {
    String text = "block KC = 192 within NC  define mc(vector, bytes) = 1920 / bytes";
    assertThat(header('d', text))
        .contains(
            "DXT_BLOCK_KC = 192",
            "(vector) == 64 ? ((bytes) == 4 ? 480 : (bytes) == 8 ? 240 : 120)");
  }

  @Test
  void headerIsTheSameForEveryTypeAndProcessor() {
    assertThat(header('z', "parameter vector_bytes = 64")).isEqualTo(header('d', ""));
  }

  @ParameterizedTest
  @CsvSource({"d, 32, 12, 72", "z, 32, 6, 36", "d, 64, 24, 240", "z, 64, 12, 240"})
  void costsSeeTheSizesOfTheirKernels(char type, int vector, double tile, double rows) {
    KnowledgeBase knowledge = knowledge(type, "parameter vector_bytes = " + vector);
    assertThat(Machines.value(knowledge, "tile")).isEqualTo(tile);
    assertThat(Machines.value(knowledge, "block_rows")).isEqualTo(rows);
  }

  @Test
  void leafThatWouldNotFitTheStackIsRefused() {
    assertThatThrownBy(() -> header('d', "block IB = 128 within KC"))
        .hasMessageContaining("IB must be at most 64");
  }
}
