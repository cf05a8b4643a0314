package org.dxter.internal.c.project;

import static java.util.stream.Collectors.joining;
import static org.dxter.internal.c.source.RewrittenSource.real;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.c.source.SourceFile;
import org.dxter.internal.c.source.Unit;

/** New texts as a unified diff, for {@code patch -p1} and {@code git apply}. */
public final class Patch {
  private static final int CONTEXT = 3;

  private Patch() {}

  /** Its paths lead from the working directory if that holds the tree, or else from the root. */
  public static RewrittenSource of(Tree tree, Collection<RewrittenSource> sources) {
    Path here = real(Path.of(""));
    Path base = tree.root().startsWith(here) ? here : tree.root();
    String text =
        sources.stream()
            .filter(RewrittenSource::differs)
            .map(
                each -> {
                  // Neither program patches through a link.
                  Path real = real(each.place());
                  return of(
                      base.relativize(real.startsWith(base) ? real : tree.position(each)), each);
                })
            .collect(joining());
    return new RewrittenSource(tree.root(), tree.root(), text, false, Set.of());
  }

  private static String of(Path name, RewrittenSource source) {
    boolean exists = Files.exists(source.place());
    List<String> before = lines(exists ? SourceFile.text(source.place()) : "");
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            "",
            "",
            before,
            DiffUtils.diff(before, lines(source.bytes()), new MyersDiffWithLinearSpace<String>()),
            CONTEXT);
    return "--- %s\n+++ %s\n"
            .formatted(exists ? quoted("a/" + name) : "/dev/null", quoted("b/" + name))
        + diff.stream()
            .skip(2)
            .map(
                line ->
                    line.startsWith("@@")
                        ? line.replace("@@ -1,0 ", "@@ -0,0 ") + "\n"
                        : line.endsWith("\n") ? line : line + "\n\\ No newline at end of file\n")
            .collect(joining());
  }

  /** Each keeps its end, so that a carriage return or the lack of an end is part of it. */
  private static List<String> lines(String text) {
    return Splitter.onPattern("(?<=\n)").omitEmptyStrings().splitToList(text);
  }

  private static String quoted(String name) {
    return Unit.bytes(
        name.matches("[^\\s\"\\\\]*")
            ? name
            : '"'
                + name.replaceAll("[\"\\\\]", "\\\\$0").replace("\n", "\\n").replace("\t", "\\t")
                + '"');
  }
}
