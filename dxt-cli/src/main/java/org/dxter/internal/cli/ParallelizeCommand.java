package org.dxter.internal.cli;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.CProject;
import org.dxter.LoopNest;
import org.dxter.LoopVerdict;
import org.dxter.Parallelizer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "parallelize",
    footerHeading = Main.EXAMPLES,
    footer = {
      "  dxter parallelize solve.c -o threaded.c",
      "  dxter parallelize -p build -o threaded"
    },
    description = "Add OpenMP to the loops of a C program.")
final class ParallelizeCommand extends SourceCommand {
  @Option(
      names = "--min-work",
      paramLabel = "N",
      description = "The operations that a loop must have. Default: 50000. At 0, take all.")
  @Nullable Long minWork;

  @Option(names = "--lift", description = "First replace what is linear algebra by CBLAS calls.")
  boolean lift;

  @Option(names = "--exact", description = "Change only what keeps every bit of the results.")
  boolean exact;

  /** What {@code --json} prints for each file. */
  record Report(String file, List<LoopVerdict> loops, List<LoopNest> lifted) {}

  @Override
  public Integer call() {
    if (!lift) {
      refuseRules();
    }
    CProject project = project();
    refuseSeveralPrinted();
    Parallelizer plain =
        (exact ? Parallelizer.create().exact() : Parallelizer.create()).flags(flags());
    Parallelizer weighing = minWork == null ? plain : plain.minWork(minWork);
    List<Parallelizer.Parallelized> files =
        (lift ? weighing.lifting(lifter("cblas")) : weighing).parallelize(project);
    write(project, files.stream().map(Parallelizer.Parallelized::source).toList());
    report(
        files.stream()
            .map(each -> new Report("" + each.file(), each.loops(), each.lifted()))
            .toList(),
        files.stream().flatMap(ParallelizeCommand::lines));
    return Main.OK;
  }

  private static Stream<String> lines(Parallelizer.Parallelized file) {
    return Stream.concat(
            file.loops().stream().map(each -> Map.entry(each.line(), line(each, "parallel"))),
            file.lifted().stream().map(each -> Map.entry(each.line(), line(file.file(), each))))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue);
  }
}
