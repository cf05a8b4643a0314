package org.dxter.internal.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.dxter.Dxter;
import org.dxter.Race;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "bench",
    description = "Compile a seed and race it against the installed libraries.")
final class BenchCommand extends SearchCommand {
  @Parameters(paramLabel = "SEED", description = SEED)
  String seed = "";

  @Option(
      names = "--peer",
      paramLabel = "LIBRARY",
      description = "Another shared library to race: BLAS and LAPACK, or ScaLAPACK for elemental.")
  List<String> peers = new ArrayList<>();

  @Override
  public Integer call() {
    Dxter dxter = dxter();
    tell(seed + ": compiling and racing");
    Race race = dxter.bench(seed, peers.toArray(String[]::new));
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
    report(race, lines);
    return race.entries().stream().allMatch(Race.Entry::right) ? Main.OK : Main.CHECK_FAILED;
  }
}
