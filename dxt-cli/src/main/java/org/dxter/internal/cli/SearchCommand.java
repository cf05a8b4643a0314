package org.dxter.internal.cli;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.dxter.Dxter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that searches for implementations. */
abstract class SearchCommand extends Subcommand {
  @Option(
      names = "--target",
      required = true,
      paramLabel = "TARGET",
      description = "elemental or blis.")
  String target = "";

  @Option(
      names = "--size",
      split = ",",
      paramLabel = "[NAME=]N",
      description = "The sizes to choose for: 2000, or m=80000,n=500.")
  List<String> sizes = new ArrayList<>();

  @Option(names = "--grid", paramLabel = "RxC", description = "The process grid (elemental).")
  @Nullable String grid;

  @Option(names = "--threads", paramLabel = "N", description = "The number of threads (blis).")
  @Nullable Integer threads;

  @Option(names = "--type", paramLabel = "s|d|c|z", description = "The element type. Default: d.")
  char type = 'd';

  @Option(names = "--block", paramLabel = "B", description = "The algorithmic block size.")
  @Nullable Integer block;

  @Option(
      names = "--locally-best",
      paramLabel = "N|all",
      description =
          "Keep only the N best refinements of each operation; all also switches bounding off.")
  @Nullable String locallyBest;

  @Option(
      names = "--budget",
      paramLabel = "STEPS",
      description = "The most work that the search may do. Default: 5000000.")
  @Nullable Long budget;

  static final String SEED = "A name from 'dxter list', or a .dxt file.";
  static final String SEEDS =
      "Names from 'dxter list', in which * stands for any text, or .dxt files.";

  /** Runs a search under a progress bar. */
  <T> T search(Function<Dxter, T> action) {
    Dxter dxter = dxter();
    try (Progress progress = new Progress(spec.commandLine().getErr())) {
      return action.apply(dxter.onProgress(progress::advance));
    }
  }

  Dxter dxter() {
    Dxter dxter = dxter(target).type(type);
    for (String size : sizes) {
      int equals = size.indexOf('=');
      int value = number("--size", size.substring(equals + 1));
      dxter = equals < 0 ? dxter.size(value) : dxter.size(size.substring(0, equals).strip(), value);
    }
    if (grid != null) {
      List<String> sides = Splitter.onPattern("[xX\u00d7]").splitToList(grid);
      if (sides.size() != 2) {
        throw badUsage("--grid takes rows and columns, as in 40x40, not '" + grid + "'");
      }
      dxter = dxter.grid(number("--grid", sides.get(0)), number("--grid", sides.get(1)));
    }
    if (locallyBest != null) {
      boolean all = locallyBest.equals("all");
      dxter = dxter.locallyBest(all ? Integer.MAX_VALUE : number("--locally-best", locallyBest));
    }
    dxter = threads == null ? dxter : dxter.threads(threads);
    dxter = block == null ? dxter : dxter.block(block);
    return budget == null ? dxter : dxter.budget(budget);
  }

  private int number(String option, String text) {
    try {
      return Integer.parseInt(text.strip().replace("_", ""));
    } catch (NumberFormatException e) {
      throw badUsage(
          option + " needs a whole number up to " + Integer.MAX_VALUE + ", not '" + text + "'");
    }
  }
}
