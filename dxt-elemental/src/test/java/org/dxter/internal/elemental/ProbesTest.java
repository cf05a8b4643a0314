package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Probes;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Declaration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbesTest {
  @ParameterizedTest
  @CsvSource({"1, 2", "2, 2"})
  void everyPriceOfTheMachineIsPaid(long rows, long columns) {
    Elemental target = new Elemental();
    Settings settings = Settings.DEFAULT.parameter("r", rows).parameter("c", columns);
    KnowledgeBase knowledge = new Loader(target, settings).load(List.of());
    assertThat(
            Probes.all(target, knowledge).stream()
                .flatMap(probe -> probe.counts().keySet().stream()))
        .contains("flop", "latency")
        .containsAll(
            knowledge.vocabulary().declarations().stream()
                .map(Declaration::name)
                .filter(name -> name.startsWith("per_") && !name.equals("per_flop"))
                .toList());
  }
}
