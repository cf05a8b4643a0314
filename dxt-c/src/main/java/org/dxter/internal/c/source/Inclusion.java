package org.dxter.internal.c.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One reading of a file: of a unit's main file, or of a header at one {@code #include}. The unit's
 * text has each header right after its directive, so the analyses need not know of files. It equals
 * only itself.
 */
public final class Inclusion {
  /** Keeps a header's first and last line apart from those around it. */
  private static final String BEFORE = "\n";

  private static final String AFTER = "\n\n ";

  /**
   * A header that is read.
   *
   * @param directive where it stands in the including file
   * @param inFunction whether that is within a function
   */
  public record Include(Directives.Directive directive, boolean inFunction, Inclusion header) {}

  /** An offset into the file's own text. */
  public record Place(Inclusion inclusion, int offset) {}

  private final SourceFile file;
  private final Optional<String> obstacle;
  private final int start;
  private int end;

  /** By their starts in the unit's text. */
  private final NavigableMap<Integer, Include> includes = new TreeMap<>();

  /** From each offset in the file on, how much larger those in the unit's text are. */
  private final NavigableMap<Integer, Integer> shifts = new TreeMap<>();

  /** Starts on a file at the end of a unit's text. */
  Inclusion(SourceFile file, Optional<String> obstacle, StringBuilder text) {
    this.file = file;
    this.obstacle = obstacle;
    this.start = text.length();
    shifts.put(0, start);
  }

  /** Adds the text up to a directive, and starts on its header, which must be ended next. */
  Inclusion open(
      Directives.Directive directive,
      boolean inFunction,
      SourceFile header,
      Optional<String> why,
      StringBuilder text) {
    copy(directive.end(), text);
    Inclusion inner = new Inclusion(header, why.or(() -> obstacle), text.append(BEFORE));
    includes.put(inner.start, new Include(directive, inFunction, inner));
    return inner;
  }

  /** Goes on after the header that was opened last. */
  void resume(StringBuilder text) {
    int offset = requireNonNull(includes.lastEntry()).getValue().directive().end();
    shifts.put(offset + 1, text.append(AFTER).length() - offset);
  }

  /** Adds the rest of the file. */
  void close(StringBuilder text) {
    copy(file.text().length(), text);
    end = text.length();
  }

  private void copy(int to, StringBuilder text) {
    int from = text.length() - requireNonNull(shifts.lastEntry()).getValue();
    text.append(from == 0 && start > 0 ? SourceFile.unmarked(file.text()) : file.text(), from, to);
  }

  public SourceFile file() {
    return file;
  }

  /** Why nothing may be added to it. */
  public Optional<String> obstacle() {
    return obstacle;
  }

  /** Those of its headers that hold code of the unit, in the order of the text. */
  public List<Include> includes() {
    return List.copyOf(includes.values());
  }

  /** This one and all within it. */
  public Stream<Inclusion> parts() {
    return Streams.stream(
        Traverser.<Inclusion>forTree(
                each -> each.includes.values().stream().map(Include::header).toList())
            .depthFirstPreOrder(this));
  }

  /** Where an offset into the file lies in the unit's text. */
  int inUnit(int offset) {
    return offset + requireNonNull(shifts.floorEntry(offset)).getValue();
  }

  /** The other way round. */
  public Place locate(int offset) {
    Map.Entry<Integer, Include> last = includes.floorEntry(offset);
    if (last == null) {
      return new Place(this, offset - start);
    }
    Inclusion header = last.getValue().header();
    int after = Math.max(0, offset - header.end - AFTER.length());
    return offset <= header.end
        ? header.locate(offset)
        : new Place(this, last.getValue().directive().end() + after);
  }
}
