package org.dxter.internal.cli;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import org.dxter.Contest;
import org.dxter.Dxter;
import org.dxter.Race;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "bench",
    footerHeading = Main.EXAMPLES,
    footer = {
      "  dxter bench gemm-nn --target=blis --size 2000",
      "  dxter bench 'kalman-*' --target=c --isa=avx2 --batch"
    },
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
  List<Path> peers = new ArrayList<>();

  @Option(
      names = "--library",
      paramLabel = "FILE",
      description = "Race a built libdxtblas.so in place of code generated for this size.")
  @Nullable Path library;

  @Option(
      names = "--top",
      paramLabel = "K",
      description = "Race the K best candidates against each other too.")
  @Nullable Integer top;

  @Option(
      names = "--keep",
      description = "With --top: keep the fastest in the --machine profile, for gen and lib.")
  boolean keep;

  @Override
  public Integer call() {
    if (keep && (top == null || machine == null)) {
      throw badUsage("--keep needs --top and --machine");
    } else if (top != null && library != null) {
      throw badUsage("--top races new code, so it cannot go with --library");
    }
    Dxter dxter = dxter();
    tell(String.join(", ", seeds) + ": compiling and racing");
    String[] more = peers.stream().map(Path::toString).toArray(String[]::new);
    Optional<Contest> contest =
        Optional.ofNullable(top).map(count -> dxter.benchTop(count, seeds, more));
    List<Race> races =
        contest
            .map(Contest::races)
            .orElseGet(
                () ->
                    library == null
                        ? dxter.benchAll(seeds, more)
                        : dxter.benchLibrary(library, seeds, more));
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < races.size(); i++) {
      lines.addAll(
          lines(races.get(i), contest.isPresent() ? contest.get().decisions().get(i) : List.of()));
    }
    lines.addAll(summary(races));
    report(races, lines);
    if (chart != null) {
      Race.writeChart(races, chart);
    }
    if (keep && machine != null) {
      Streams.forEachPair(
          races.stream(),
          contest.orElseThrow().keep(machine).stream(),
          (race, kept) ->
              tell(
                  machine
                      + ": keeps '"
                      + kept.name()
                      + "' at "
                      + kept.setting()
                      + " for "
                      + race.seed()));
    }
    return races.stream().flatMap(race -> race.entries().stream()).allMatch(Race.Entry::right)
        ? Main.OK
        : Main.CHECK_FAILED;
  }

  private static List<String> summary(List<Race> races) {
    DoubleSummaryStatistics logarithms =
        races.stream()
            .flatMap(race -> race.fastestPeer().stream())
            .mapToDouble(peer -> Math.log(peer.ratio()))
            .summaryStatistics();
    return logarithms.getCount() < 2
        ? List.of()
        : List.of(
            format(
                "Against the fastest peer of each, dxter is %.2fx in the geometric mean, and %.2fx"
                    + " at worst.",
                Math.exp(logarithms.getAverage()), Math.exp(logarithms.getMin())));
  }

  private static List<String> lines(Race race, List<String> decisions) {
    List<List<String>> rows = new ArrayList<>();
    Race.Entry winner = race.entries().get(0);
    rows.add(
        List.of(
            "library",
            "setting",
            "seconds",
            "GFLOP/s",
            "dxter is",
            "result",
            winner.predicted() == null ? "" : "predicted",
            ""));
    for (Race.Entry entry : race.entries()) {
      int rank = rows.size() - 1;
      rows.add(
          List.of(
              entry.name(),
              entry.setting(),
              format("%.4g", entry.seconds()),
              format("%.1f", entry.gflops()),
              rank == 0 ? "" : format("%.2fx", entry.ratio()),
              entry.right() ? "right" : "WRONG",
              entry.predicted() == null ? "" : format("%.4g", entry.predicted()),
              rank > 0 && rank <= decisions.size() ? decisions.get(rank - 1) : ""));
    }
    List<String> lines =
        new ArrayList<>(List.of(race.seed() + ", type " + race.type() + ", " + race.sizes()));
    lines.addAll(table(rows));
    lines.addAll(race.absent());
    if (race.pace() != null && winner.predicted() != null) {
      double share = winner.predicted() / winner.seconds();
      lines.add(
          format(
              "The prediction is %.2f of dxter's time, or %.2f given that the machine ran at %.2f"
                  + " of its tuned rate.",
              share, share / race.pace(), race.pace()));
    }
    return lines;
  }
}
