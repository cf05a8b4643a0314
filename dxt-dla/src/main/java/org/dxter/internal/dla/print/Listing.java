package org.dxter.internal.dla.print;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Lines of C or C++, indented by their braces. */
public final class Listing {
  private final List<String> lines = new ArrayList<>();
  private int depth;

  public Listing(int depth) {
    this.depth = depth;
  }

  public void line(String text) {
    lines.add("  ".repeat(depth) + text);
  }

  /** A blank line, unless it would follow another or open a block. */
  public void gap() {
    String last = lines.isEmpty() ? "" : lines.get(lines.size() - 1);
    if (!last.isEmpty() && !last.endsWith("{")) {
      lines.add("");
    }
  }

  public void open(String header) {
    line((header + " {").strip());
    depth++;
  }

  public void close() {
    close("");
  }

  public void close(String after) {
    depth--;
    line("}" + after);
  }

  /** The text without its comments. */
  public String code() {
    return lines.stream().filter(line -> !line.strip().startsWith("//")).collect(joining("\n"));
  }

  /** Adds a listing as it is, after a gap. */
  public void paragraph(Listing other) {
    if (!other.lines.isEmpty()) {
      gap();
      lines.addAll(other.lines);
    }
  }

  @Override
  public String toString() {
    return lines.stream().map(line -> line + "\n").collect(joining());
  }
}
