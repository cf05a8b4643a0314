package org.dxter.internal.c.source;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Stmt;

/**
 * A C file that has been read.
 *
 * @param text one character for each of its {@link Bytes}
 * @param included the functions of its headers, and one that holds the initializers at file scope
 * @param declared the macros, functions and enumerators that it or its headers declare, each with
 *     the end of the last function that comes too early to see it
 */
public record Unit(
    Path file,
    String text,
    List<Procedure> procedures,
    List<Procedure> included,
    Directives directives,
    Map<String, Integer> declared,
    Configuration configuration) {
  static final String BYTE_ORDER_MARK = bytes("\ufeff");

  /** A part of the text as a person reads it. */
  public static String readable(String bytes) {
    return new String(Bytes.of(bytes), StandardCharsets.UTF_8);
  }

  public Set<String> names() {
    return declared.keySet();
  }

  /** Where declarations can be added. */
  public int preamble() {
    return directives.preamble(start());
  }

  int start() {
    return text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
  }

  /** A text as a file in UTF-8 has it, with a character for each byte. */
  static String bytes(String readable) {
    return Bytes.text(readable.getBytes(StandardCharsets.UTF_8));
  }

  public String newline() {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }

  /** The blanks that reach from the start of a line to this place. */
  public String indentation(int offset) {
    int start = offset;
    while (start > 0 && "\r\n".indexOf(text.charAt(start - 1)) < 0) {
      start--;
    }
    return text.substring(start, offset).replaceAll("[^\t]", " ");
  }

  /** Whether a statement ends with a token of its own, and not somewhere within a macro. */
  public boolean endsPlainly(Stmt statement) {
    int end = statement.span().end();
    return end > 0 && ";}".indexOf(text.charAt(end - 1)) >= 0;
  }
}
