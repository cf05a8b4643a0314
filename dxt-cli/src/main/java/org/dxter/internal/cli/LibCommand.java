package org.dxter.internal.cli;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dxter.Library;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "lib", description = "Write a library as a CMake project.")
final class LibCommand extends SearchCommand {
  @Parameters(paramLabel = "SEED", description = SEEDS + " Default: all.")
  List<String> seeds = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The project's folder, which is created.")
  Path output = Path.of("");

  @Override
  public Integer call() {
    Library library = search(dxter -> dxter.library(seeds.toArray(String[]::new)));
    library.write(output);
    Map<String, Integer> winners = Maps.transformValues(library.routines(), List::size);
    report(winners, List.of());
    int total = winners.values().stream().mapToInt(count -> count).sum();
    tell(output + ": " + winners.size() + " routines, with " + total + " winners in all");
    return Main.OK;
  }
}
