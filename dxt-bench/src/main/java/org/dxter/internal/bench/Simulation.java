package org.dxter.internal.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.internal.bench.Cluster.Run;

/** Runs printed code on a simulated cluster, to check the cost model and to see what rules gain. */
public record Simulation(Cluster cluster, int order, int block, List<Row> rows) {
  static final String NAME = "simulated";

  private static final Cluster CLUSTER = new Cluster(16, 1e10, 1e-5, 8e8);
  private static final int ORDER = 8192;
  private static final int BLOCK = 256;
  private static final List<String> SEEDS =
      List.of("chol-l", "lu", "spd-inv-l", "two-sided-trsm-l", "two-sided-trmm-l");
  private static final String OPTIMIZATIONS = "sharing,transposing-*,reassociate-*,sum-in-place";

  /**
   * The runs for one seed.
   *
   * @param ranked the model's best, the cheapest first
   * @param plain the winner among code that only refines
   * @param unfused the winner with optimizations, but no fusion
   * @param ahead the winner where messages can travel during updates
   */
  record Row(String seed, List<Run> ranked, Run plain, Run unfused, Run ahead) {
    Run winner() {
      return ranked.get(0);
    }

    double fastest() {
      return ranked.stream().mapToDouble(Run::simulated).min().orElseThrow();
    }
  }

  /** Takes the folder of the docs, whose figures it writes anew. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 1) {
      System.err.println("usage: Simulation DOCS");
      System.exit(2);
    }
    Simulation simulation = of(CLUSTER, ORDER, BLOCK, SEEDS, 5);
    new ObjectMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(Path.of(arguments[0], "figures", NAME + ".json").toFile(), simulation);
    Figures.main(arguments);
  }

  static Simulation of(Cluster cluster, int order, int block, List<String> seeds, int count) {
    Dxter all = cluster.search(order, block);
    Dxter unfused = all.without("fuse");
    Dxter plain =
        Splitter.on(',').splitToStream(OPTIMIZATIONS).reduce(unfused, Dxter::without, (a, b) -> b);
    Dxter ahead = all.knowledge("overlap.dxt", "parameter overlap = 1");
    List<Row> rows = new ArrayList<>();
    for (String seed : seeds) {
      List<Implementation> codes =
          Stream.concat(
                  Stream.of(plain, unfused, ahead).map(each -> each.generate(seed)),
                  all.explain(seed).ranked(count).stream())
              .toList();
      // A run takes minutes, and is always the same for the same statements.
      Map<String, Implementation> distinct =
          codes.stream()
              .collect(Collectors.toMap(Simulation::statements, code -> code, (a, b) -> b));
      Map<String, Run> runs = new ConcurrentHashMap<>();
      distinct.entrySet().parallelStream()
          .forEach(each -> runs.put(each.getKey(), cluster.run(each.getValue(), order, block)));
      List<Run> found = codes.stream().map(Simulation::statements).map(runs::get).toList();
      rows.add(
          new Row(seed, found.subList(3, found.size()), found.get(0), found.get(1), found.get(2)));
    }
    return new Simulation(cluster, order, block, rows);
  }

  private static String statements(Implementation code) {
    return code.code().replaceAll("//.*\n", "").strip();
  }

  String markdown() {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "| Seed | Seconds | Over the fastest of the top five | Communication, predicted"
                    + " over simulated | Optimizations | Fusion | Look-ahead |",
                "|---|---|---|---|---|---|---|"));
    for (Row row : rows) {
      Run winner = row.winner();
      lines.add(
          String.format(
              Locale.ROOT,
              "| `%s` | %.3f | %.3f | %.2f | %.2f× | %.2f× | %.2f× |",
              row.seed(),
              winner.simulated(),
              winner.simulated() / row.fastest(),
              winner.predictedCommunication() / winner.communication(),
              row.plain().simulated() / row.unfused().simulated(),
              row.unfused().simulated() / winner.simulated(),
              winner.simulated() / row.ahead().simulated()));
    }
    return String.join("\n", lines);
  }
}
