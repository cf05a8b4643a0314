package org.dxter.internal.cli;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.dxter.Dxter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that searches for implementations. */
abstract class SearchCommand extends MachineCommand {
  private static final Pattern THOUSANDS = Pattern.compile("(^|[=,])\\d{1,3},\\d{3}(,|$)");

  @Option(
      names = "--size",
      paramLabel = "[NAME=]N",
      description =
          "The sizes to choose for: 2000, or m=80000,n=500. Default: 2000 for blis, 80000 for"
              + " elemental, and otherwise 1000.")
  List<String> sizes = new ArrayList<>();

  @Option(names = "--type", paramLabel = "s|d|c|z", description = "The element type. Default: d.")
  char type = 'd';

  @Option(
      names = "--block",
      paramLabel = "B",
      description =
          "The algorithmic block size. Default: 264 for blis, 128 for elemental, and otherwise 96.")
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

  @Option(names = "--machine", paramLabel = "FILE", description = "A profile from 'dxter tune'.")
  @Nullable Path machine;

  @Option(
      names = "--allow",
      paramLabel = "IDENTITY",
      split = ",",
      description = "Let an identity that can lose accuracy, such as woodbury, save flops.")
  List<String> allowed = new ArrayList<>();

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

  @Override
  Dxter dxter() {
    Dxter dxter = super.dxter().type(type);
    for (String size : sizes.stream().flatMap(list -> split(list).stream()).toList()) {
      int equals = size.indexOf('=');
      int value = number("--size", size.substring(equals + 1));
      dxter = equals < 0 ? dxter.size(value) : dxter.size(size.substring(0, equals).strip(), value);
    }
    for (String identity : allowed) {
      dxter = dxter.allow(identity);
    }
    if (locallyBest != null) {
      boolean all = locallyBest.equals("all");
      dxter = dxter.locallyBest(all ? Integer.MAX_VALUE : number("--locally-best", locallyBest));
    }
    dxter = machine == null ? dxter : dxter.machine(machine);
    dxter = block == null ? dxter : dxter.block(block);
    return budget == null ? dxter : dxter.budget(budget);
  }

  /** The items of one {@code --size}, none of which may undo another or be part of a number. */
  private List<String> split(String list) {
    List<String> items = Splitter.on(',').trimResults().splitToList(list);
    long names =
        items.stream().map(item -> item.replaceFirst(" *=.*|^[^=]*$", "")).distinct().count();
    if (THOUSANDS.matcher(list).find()) {
      throw badUsage(
          "--size "
              + list
              + " is ambiguous, since commas part sizes; write a number as 16384 or 16_384, and a"
              + " size with no name first");
    } else if (names < items.size()) {
      throw badUsage("--size " + list + " gives one size twice; name each, as in m=80000,n=500");
    }
    return items;
  }
}
