package org.dxter.internal.c.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * A C file or a header, as it is on the disk.
 *
 * @param text one character for each of its {@link Bytes}
 */
public record SourceFile(Path path, String text, Directives directives) {
  private static final int MAX_BYTES = 16 << 20;
  private static final String BYTE_ORDER_MARK = Unit.bytes("\ufeff");
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
  private static final Pattern LINE_NUMBER = Pattern.compile("(?:line )?(\\d{1,9})\\b.*");

  /** Text to be added at one place. Its lines end with a bare line feed. */
  public record Insertion(int offset, String text) {}

  public static SourceFile read(Path path) {
    String text = text(path);
    return new SourceFile(path, text, new Directives(normalized(text), List.of()));
  }

  public static String text(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new Diagnostic(file + ": larger than the limit of 16 MiB");
      }
      return Bytes.text(Files.readAllBytes(file));
    } catch (IOException e) {
      throw Diagnostic.of(file + ": cannot be read", e);
    }
  }

  /** As the compiler sees it, with no mark and a lone CR as a line's end. No offset changes. */
  static String normalized(String text) {
    return unmarked(text).replaceAll("\r(?!\n)", "\n");
  }

  static String unmarked(String text) {
    return text.replaceFirst("^" + BYTE_ORDER_MARK, "   ");
  }

  /** The first place where text can be added. */
  public int start() {
    return text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
  }

  /** Whole lines for a place that starts a line, or that is the end of the file. */
  public Insertion linesAt(int offset, String lines) {
    // The last line may have no end, or go on past it.
    return offset < text.length()
        ? new Insertion(offset, lines)
        : new Insertion(text.length(), (text.endsWith("\n") ? "\n" : "\n\n") + lines);
  }

  /**
   * The text with some insertions, which are in its order.
   *
   * @param numbered whether each line must keep its {@code __LINE__}
   */
  public String with(List<Insertion> insertions, boolean numbered) {
    String newline = text.contains("\r\n") ? "\r\n" : "\n";
    StringBuilder all = new StringBuilder();
    int done = 0;
    int line = 1;
    for (int i = 0; i < insertions.size(); ) {
      int offset = insertions.get(i).offset();
      StringBuilder added = new StringBuilder();
      for (; i < insertions.size() && insertions.get(i).offset() == offset; i++) {
        added.append(insertions.get(i).text());
      }
      line = numbered ? lineAfter(line, done, offset) : line;
      if (numbered && added.indexOf("\n") >= 0) {
        added.append(added.toString().endsWith("\n") ? "" : "\n").append("#line " + line + "\n");
      }
      all.append(text, done, offset).append(added.toString().replace("\n", newline));
      done = offset;
    }
    return all.append(text, done, text.length()).toString();
  }

  /** The value of {@code __LINE__} at the end of a range, given that at its start. */
  private int lineAfter(int first, int start, int end) {
    int line = first;
    int from = start;
    for (Directives.Directive each : directives.within(start, end)) {
      Matcher number = LINE_NUMBER.matcher(each.text());
      if (number.matches()) {
        line = Integer.parseInt(number.group(1)) - 1;
        from = each.end();
      }
    }
    return line + (int) LINE_END.matcher(text).region(from, end).results().count();
  }
}
