package org.dxter.internal.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.dxter.Dxter;
import org.dxter.Race;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "bench",
    description = "Compile seeds and race them against the installed libraries.")
final class BenchCommand extends SearchCommand {
  @Parameters(paramLabel = "SEED", arity = "1..*", description = SEEDS)
  List<String> seeds = new ArrayList<>();

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the races as SVG.")
  @Nullable Path chart;

  @Option(
      names = "--peer",
      paramLabel = "LIBRARY",
      description = "Another shared library to race: BLAS and LAPACK, or ScaLAPACK for elemental.")
  List<String> peers = new ArrayList<>();

  @Option(
      names = "--library",
      paramLabel = "FILE",
      description = "Race a built libdxtblas.so in place of code generated for this size.")
  @Nullable Path library;

  @Override
  public Integer call() {
    Dxter dxter = dxter();
    tell(String.join(", ", seeds) + ": compiling and racing");
    String[] more = peers.toArray(String[]::new);
    List<Race> races = library == null ? dxter.benchAll(seeds, more) : dxter.benchLibrary(library, seeds, more);
    report(races, races.stream().flatMap(race -> lines(race).stream()).toList());
    if (chart != null) {
      Race.writeChart(races, chart);
    }
    return races.stream().flatMap(race -> race.entries().stream()).allMatch(Race.Entry::right)
        ? Main.OK
        : Main.CHECK_FAILED;
  }

  private static List<String> lines(Race race) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("library", "setting", "seconds", "GFLOP/s", "dxter is", "result"));
    for (Race.Entry entry : race.entries()) {
      rows.add(
          List.of(
              entry.name(),
              entry.setting(),
              String.format(Locale.ROOT, "%.4g", entry.seconds()),
              String.format(Locale.ROOT, "%.1f", entry.gflops()),
              rows.size() == 1 ? "" : String.format(Locale.ROOT, "%.2fx", entry.ratio()),
              entry.right() ? "right" : "WRONG"));
    }
    List<String> lines =
        new ArrayList<>(List.of(race.seed() + ", type " + race.type() + ", " + race.sizes()));
    lines.addAll(table(rows));
    lines.addAll(race.absent());
    return lines;
  }
}
