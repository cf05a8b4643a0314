package org.dxter.internal.cli;

import com.google.common.base.Splitter;
import java.util.Iterator;
import java.util.List;
import org.dxter.Dxter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A command for one target and its workers. */
abstract class MachineCommand extends Subcommand {
  @Option(
      names = "--target",
      required = true,
      paramLabel = "TARGET",
      completionCandidates = Targets.class,
      description = "blis, elemental, c, cblas, cublas, or a folder of your own, as in ./mine.")
  String target = "";

  @Option(
      names = "--grid",
      paramLabel = "RxC",
      description = "The process grid, for elemental. Default: 40x40.")
  @Nullable String grid;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The number of threads, for blis. Default: 4, or all cores for bench.")
  @Nullable Integer threads;

  @CommandLine.Mixin IsaOption isa = new IsaOption();

  @Option(
      names = "--batch",
      description = "For c and blis: add a function that runs many problems.")
  boolean batch;

  Dxter dxter() {
    Dxter plain = isa.applyTo(dxter(target));
    Dxter dxter = batch ? plain.batch() : plain;
    if (grid != null) {
      List<String> sides = Splitter.onPattern("[xX\u00d7]").splitToList(grid);
      if (sides.size() != 2) {
        throw badUsage("--grid takes rows and columns, as in 40x40, not '" + grid + "'");
      }
      dxter = dxter.grid(number("--grid", sides.get(0)), number("--grid", sides.get(1)));
    }
    return threads == null ? dxter : dxter.threads(threads);
  }

  int number(String option, String text) {
    try {
      return Integer.parseInt(text.strip().replace("_", ""));
    } catch (NumberFormatException e) {
      throw badUsage(
          option + " needs a whole number up to " + Integer.MAX_VALUE + ", not '" + text + "'");
    }
  }

  /** For the shell's completion. */
  static final class Targets implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Dxter.targets().iterator();
    }
  }
}
