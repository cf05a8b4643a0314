package org.dxter.internal.cli;

import java.util.List;
import java.util.stream.Stream;
import org.dxter.Analyzer;
import org.dxter.CProject;
import picocli.CommandLine.Command;

@Command(
    name = "analyze",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter analyze solve.c -- -DN=2000"},
    description =
        "Print a C program with its effects, transformers, preconditions, regions and counts.")
final class AnalyzeCommand extends SourceCommand {
  @Override
  public Integer call() {
    refuseRules();
    CProject project = project();
    List<Analyzer.Analyzed> files = Analyzer.create().flags(flags()).analyze(project);
    write(project, files.stream().map(Analyzer.Analyzed::annotated).toList());
    report(files.stream().flatMap(each -> each.facts().stream()).toList(), Stream.empty());
    return Main.OK;
  }
}
