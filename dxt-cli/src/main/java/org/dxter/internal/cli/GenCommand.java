package org.dxter.internal.cli;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.List;
import org.dxter.Implementation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "gen", description = "Print the cheapest implementation of a seed.")
final class GenCommand extends SearchCommand {
  @Parameters(paramLabel = "SEED", description = SEED)
  String seed = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the code to this file.")
  @Nullable Path output;

  @Option(
      names = "--runtime",
      paramLabel = "DIR",
      description = "Also write the runtime that the code compiles against.")
  @Nullable Path runtime;

  @Override
  public Integer call() {
    Implementation best = search(dxter -> dxter.generate(seed));
    String code = best.code();
    if (runtime != null) {
      best.writeRuntime(runtime);
    }
    if (output != null) {
      best.writeCode(output);
    }
    report(
        ImmutableMap.of(
            "seed",
            best.name(),
            "cost",
            best.cost(),
            "derivation",
            best.derivation(),
            "code",
            code),
        output == null ? code.lines().toList() : List.of());
    tell(best.name() + ": the search finished after " + best.graphsSearched() + " graphs");
    return Main.OK;
  }
}
