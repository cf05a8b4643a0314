package org.dxter.internal.cli;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.List;
import org.dxter.Implementation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "gen",
    footerHeading = Main.EXAMPLES,
    footer = {
      "  dxter gen chol-l --target=cblas -o chol.c --header chol.h",
      "  dxter gen mine.dxt --target=blis --threads 8 --runtime ."
    },
    description = "Print the cheapest implementation of a seed.")
final class GenCommand extends SearchCommand {
  @Parameters(paramLabel = "SEED", description = SEED)
  String seed = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the code to this file. Default: standard output.")
  @Nullable Path output;

  @Option(
      names = "--header",
      paramLabel = "FILE",
      description = "Also write a header that declares the function.")
  @Nullable Path header;

  @Option(
      names = "--runtime",
      paramLabel = "DIR",
      description = "Also write the runtime that the code compiles against.")
  @Nullable Path runtime;

  @Option(
      names = "--space",
      paramLabel = "FILE",
      description = "Recall the search from this file if it can, and save it there.")
  @Nullable Path space;

  @Override
  public Integer call() {
    Implementation best =
        search(dxter -> (space == null ? dxter : dxter.space(space, this::tell)).generate(seed));
    String code = best.code();
    if (header != null) {
      // A target without headers is refused before anything is written.
      best.header();
    }
    // The code is the likelier to be refused, so it goes first unless its folder is the runtime's.
    boolean within = output != null && runtime != null && output.startsWith(runtime);
    if (output != null && !within) {
      best.writeCode(output);
    }
    if (runtime != null) {
      best.writeRuntime(runtime);
    }
    if (output != null && within) {
      best.writeCode(output);
    }
    if (header != null) {
      best.writeHeader(header);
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
    long graphs = best.graphsSearched();
    tell(
        best.name()
            + (graphs == 0
                ? ": recalled without a search"
                : ": the search finished after " + graphs + " graphs"));
    best.advice().ifPresent(advice -> tell(best.name() + ": " + advice));
    return Main.OK;
  }
}
