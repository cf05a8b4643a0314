package org.dxter.internal.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.CProject;
import org.dxter.Idioms;
import org.dxter.Occurrence;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "idioms",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter idioms solve.c -- -Iinclude"},
    description = "List the memory-access idioms in C files.")
final class IdiomsCommand extends SourceCommand {
  @Option(names = "--annotate", description = "Print the files with their idioms as comments.")
  boolean annotate;

  @Option(
      names = "--gcov",
      paramLabel = "PATH",
      description = "Rank by a .gcov file, or a folder of them.")
  List<Path> gcov = new ArrayList<>();

  @Override
  public Integer call() {
    Idioms idioms = Idioms.standard().flags(flags()).coverage(gcov);
    for (Path path : knowledge) {
      idioms = idioms.knowledge(path);
    }
    if (!without.isEmpty()) {
      throw badUsage("--without switches off rules, and idioms are none");
    } else if (annotate && (json || !gcov.isEmpty())) {
      throw badUsage("--annotate prints C, and takes neither --json nor --gcov");
    } else if (annotate) {
      CProject project = project();
      write(project, idioms.annotate(project));
    } else if (inPlace || diff || output != null) {
      throw badUsage("-o, --in-place and --diff go with --annotate");
    } else {
      List<Occurrence> found = idioms.find(project());
      List<String> head =
          List.of("file", "line", "function", "idiom", "executions", "share")
              .subList(0, gcov.isEmpty() ? 4 : 6);
      report(
          found,
          table(Stream.concat(Stream.of(head), found.stream().map(IdiomsCommand::row)).toList()));
    }
    return Main.OK;
  }

  private static List<String> row(Occurrence each) {
    List<String> row =
        new ArrayList<>(List.of(each.file(), "" + each.line(), each.function(), each.idiom()));
    if (each.share() != null) {
      row.addAll(List.of("" + each.executions(), format("%.2f%%", 100 * each.share())));
    }
    return row;
  }
}
