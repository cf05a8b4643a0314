package org.dxter.internal.c.idioms;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.SourceLocation;

/** How often each line ran, from the {@code .gcov} files that gcov writes. */
public final class Coverage {
  private static final Pattern SOURCE = Pattern.compile("\\W*-: *0:Source:(.*)");
  private static final Pattern COUNT =
      Pattern.compile(" *(\\d{1,18})\\*?: *(\\d{1,9}):.*", Pattern.DOTALL);
  private static final Pattern OTHER =
      Pattern.compile(
          "\\s*|\\W*(-|#####|=====|%%%%%|\\$\\$\\$\\$\\$):"
              + " *\\d+.*|(function|branch|call|unconditional|condition|-----).*|.*-block.*|\\S+:",
          Pattern.DOTALL);

  private final Map<Path, Map<Integer, Long>> counts = new HashMap<>();
  private double total;

  /** Each path is such a file, or a folder of them. */
  public Coverage(List<Path> paths) {
    for (Path path : paths) {
      try (Stream<Path> files =
          Files.isDirectory(path)
              ? Files.list(path).filter(each -> each.toString().endsWith(".gcov"))
              : Stream.of(path)) {
        List<Path> all = files.toList();
        if (all.isEmpty() || !Files.exists(path)) {
          throw new Diagnostic(path + ": no .gcov file is there; run gcov first");
        }
        for (Path file : all) {
          read(file);
        }
      } catch (IOException e) {
        throw Diagnostic.of(path + ": cannot be read", e);
      }
    }
    total =
        counts.values().stream()
            .flatMap(lines -> lines.values().stream())
            .mapToDouble(count -> count)
            .sum();
  }

  private void read(Path file) throws IOException {
    Map<Path, Map<Integer, Long>> own = new HashMap<>();
    Map<Integer, Long> lines = null;
    int number = 0;
    for (String line :
        Splitter.onPattern("\r\n?|\n").split(Files.readString(file, StandardCharsets.ISO_8859_1))) {
      number++;
      Matcher source = SOURCE.matcher(line);
      Matcher count = COUNT.matcher(line);
      if (source.matches()) {
        lines =
            own.computeIfAbsent(
                Path.of(Unit.readable(source.group(1)).strip()).normalize(),
                key -> new HashMap<>());
      } else if (count.matches() && lines != null) {
        // A line's total comes first, and then its share in each function that it is part of.
        lines.putIfAbsent(Integer.parseInt(count.group(2)), Long.parseLong(count.group(1)));
      } else if (!OTHER.matcher(line).matches()) {
        throw new Diagnostic(
            new SourceLocation("" + file, number),
            "is not as gcov writes it without options; pass its .gcov text, not .gcda or JSON");
      }
    }
    own.forEach(
        (source, each) ->
            each.forEach(
                (line, count) ->
                    counts
                        .computeIfAbsent(source, key -> new HashMap<>())
                        .merge(line, count, LongMath::saturatedAdd)));
  }

  /** The counts of the source whose name ends most like this file's. */
  public Optional<Map<Integer, Long>> of(Path file) {
    Path whole = file.toAbsolutePath().normalize();
    Function<Path, Long> likeness =
        source ->
            IntStream.range(0, source.getNameCount())
                .filter(from -> whole.endsWith(source.subpath(from, source.getNameCount())))
                .count();
    return counts.keySet().stream()
        .filter(source -> likeness.apply(source) > 0)
        .max(Comparator.comparing(likeness))
        .map(counts::get);
  }

  /** The part of all lines' executions that some are. */
  public double share(long executions) {
    return total == 0 ? 0 : (double) executions / total;
  }
}
