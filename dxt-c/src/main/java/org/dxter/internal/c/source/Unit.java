package org.dxter.internal.c.source;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.jspecify.annotations.Nullable;

/**
 * A translation unit: a C file that has been read with its headers. It equals only itself.
 *
 * @param text one character for each of its {@link Bytes}, with those of each {@link Inclusion}
 * @param headers all that it reads, but the system's
 * @param procedures the functions of the file, and those of its headers that it may run
 * @param included all other functions, and one that holds the initializers at file scope
 * @param inline those of its headers' functions that may name nothing that is static
 * @param declared the macros, functions and enumerators that it or its headers declare, each with
 *     the end of the last function that comes too early to see it
 */
public record Unit(
    Compilation compilation,
    Inclusion main,
    String text,
    Set<Path> headers,
    List<Procedure> procedures,
    List<Procedure> included,
    List<Procedure> inline,
    Directives directives,
    Map<String, Integer> declared,
    Configuration configuration) {
  /** A part of the text as a person reads it. */
  public static String readable(String bytes) {
    return new String(Bytes.of(bytes), StandardCharsets.UTF_8);
  }

  /** A text as a file in UTF-8 has it, with a character for each byte. */
  public static String bytes(String readable) {
    return Bytes.text(readable.getBytes(StandardCharsets.UTF_8));
  }

  public Path file() {
    return compilation.file();
  }

  /** The file or the header that has a place of the text. */
  public SourceFile fileAt(int offset) {
    return main.locate(offset).inclusion().file();
  }

  public CCompiler compiler() {
    return compilation.compiler();
  }

  public Set<String> names() {
    return declared.keySet();
  }

  /** Where declarations can be added. */
  public int preamble() {
    return directives.preamble(main.file().start());
  }

  /** The blanks that reach from the start of a line to this place. */
  public String indentation(int offset) {
    int start = offset;
    while (start > 0 && "\r\n".indexOf(text.charAt(start - 1)) < 0) {
      start--;
    }
    return text.substring(start, offset).replaceAll("[^\t]", " ");
  }

  /** Why no code may be put around a part of the text. */
  public Optional<String> obstacle(Span span) {
    return main.locate(span.start())
        .inclusion()
        .obstacle()
        .or(() -> main.locate(span.end()).inclusion().obstacle())
        .or(
            () ->
                inline.stream()
                    .filter(each -> each.span().contains(span))
                    .findFirst()
                    .map(each -> each.name() + " is inline and not static; make it static inline"));
  }

  /**
   * Checks that code may be put around a statement.
   *
   * @throws Declined if its file or its function must stay as it is
   */
  public void requireChangeable(Stmt statement) {
    obstacle(statement.span())
        .ifPresent(
            why -> {
              throw new Declined(why);
            });
  }

  /** Whether code can follow a statement, which then does not end somewhere within a macro. */
  public boolean endsPlainly(Stmt statement) {
    int end = statement.span().end();
    return end > 0
        && ";}".indexOf(text.charAt(end - 1)) >= 0
        && obstacle(statement.span()).isEmpty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Unit that && main.equals(that.main);
  }

  @Override
  public int hashCode() {
    return main.hashCode();
  }
}
