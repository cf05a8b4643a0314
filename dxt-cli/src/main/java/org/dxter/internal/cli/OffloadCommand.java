package org.dxter.internal.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.CProject;
import org.dxter.CSource;
import org.dxter.LoopVerdict;
import org.dxter.Offloader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "offload",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter offload heat.c --target=cuda -o device.cu"},
    description = "Move the parallel loop nests of a C program to a GPU.")
final class OffloadCommand extends SourceCommand {
  private static final Pattern BYTES = Pattern.compile("(?i)(\\d{1,9})([KMG]?)");

  @Option(
      names = "--target",
      required = true,
      paramLabel = "TARGET",
      description = "cuda or opencl.")
  String target = "";

  @Option(
      names = "--min-work",
      paramLabel = "N",
      description = "The operations that a launch must have. Default: 200000. At 0, take all.")
  @Nullable Long minWork;

  @Option(
      names = "--device-memory",
      paramLabel = "BYTES",
      description = "Use no more than this, such as 512M. Default: ask the device.")
  @Nullable String deviceMemory;

  @Option(
      names = "--exact",
      description = "Leave the nests whose results could differ in their last bits.")
  boolean exact;

  /** What {@code --json} prints for each file. */
  record Report(String file, List<LoopVerdict> loops) {}

  @Override
  public Integer call() {
    Offloader offloader = Offloader.forTarget(target).flags(flags());
    offloader = minWork == null ? offloader : offloader.minWork(minWork);
    offloader = deviceMemory == null ? offloader : offloader.deviceMemory(bytes(deviceMemory));
    offloader = exact ? offloader.exact() : offloader;
    refuseRules();
    CProject project = project();
    refuseSeveralPrinted();
    if (destination() == Destination.STANDARD_OUTPUT && target.equalsIgnoreCase("cuda")) {
      throw badUsage("this makes several files; give -o, --in-place or --diff");
    }
    List<Offloader.Offloaded> files = offloader.offload(project);
    List<CSource> kernels = files.stream().flatMap(each -> each.kernels().stream()).toList();
    if (destination() == Destination.FILE && !kernels.isEmpty()) {
      Path file = requireNonNull(output);
      CSource.writeAll(
          ImmutableMap.of(Offloader.kernelsOf(file), kernels.get(0), file, files.get(0).source()),
          List.of());
      tell("compile " + Offloader.kernelsOf(file) + " too, with nvcc -fmad=false");
    } else if (destination() != Destination.NOWHERE) {
      write(
          project,
          Stream.concat(files.stream().map(Offloader.Offloaded::source), kernels.stream())
              .toList());
      kernels.forEach(
          each -> tell("compile " + written(project, each.file()) + " too, with nvcc -fmad=false"));
    }
    report(
        files.stream().map(each -> new Report("" + each.file(), each.loops())).toList(),
        files.stream()
            .flatMap(each -> each.loops().stream())
            .map(each -> line(each, "offloaded as")));
    return Main.OK;
  }

  private long bytes(String text) {
    Matcher size = BYTES.matcher(text);
    if (!size.matches()) {
      throw badUsage("--device-memory takes a number of up to nine digits, and perhaps K, M or G");
    }
    return Long.parseLong(size.group(1))
        << (size.group(2).isEmpty()
            ? 0
            : 10 + 10 * "KMG".indexOf(size.group(2).toUpperCase(Locale.ROOT)));
  }
}
