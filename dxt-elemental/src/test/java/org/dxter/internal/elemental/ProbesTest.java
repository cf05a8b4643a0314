package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Probes;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Declaration;
import org.junit.jupiter.api.Test;

class ProbesTest {
  @Test
  void everyPriceOfTheMachineIsPaid() {
    Elemental target = new Elemental();
    Settings settings = Settings.DEFAULT.parameter("r", 1).parameter("c", 2);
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
