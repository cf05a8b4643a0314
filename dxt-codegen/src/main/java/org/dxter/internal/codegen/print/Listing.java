package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Lines of C or C++, indented by their braces. */
public final class Listing {
  static final int WIDTH = 100;

  private final List<String> lines = new ArrayList<>();
  private int depth;

  public Listing(int depth) {
    this.depth = depth;
  }

  /** A long assignment goes on after its equals sign, and a long call after a comma. */
  public void line(String text) {
    String indent = "  ".repeat(depth);
    int split = text.indexOf(" = ") + 2;
    int comma = text.contains("\"") ? -1 : text.lastIndexOf(", ", WIDTH - indent.length() - 1);
    if (indent.length() + text.length() > WIDTH && split > 2 && text.endsWith(";")) {
      lines.add(indent + text.substring(0, split));
      lines.add(indent + "   " + text.substring(split));
    } else if (indent.length() + text.length() > WIDTH && comma > 0 && text.endsWith(");")) {
      lines.add(indent + text.substring(0, comma + 1));
      lines.add(indent + "   " + text.substring(comma + 1));
    } else {
      lines.add(indent + text);
    }
  }

  /** A label of a switch, which stands level with it. */
  public void label(String text) {
    lines.add("  ".repeat(depth - 1) + text);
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

  /** Whether the last line ends a block, so that {@link #reopen} can go on from it. */
  boolean isClosed() {
    return !lines.isEmpty() && lines.get(lines.size() - 1).strip().equals("}");
  }

  /** Continues the line that closed a block, as with else. */
  void reopen(String header) {
    lines.remove(lines.size() - 1);
    open("} " + header);
  }

  /** Whether a name occurs outside the comments. */
  public boolean mentions(String name) {
    Pattern word = Pattern.compile("\\b" + name + "\\b");
    return lines.stream()
        .anyMatch(line -> !line.strip().startsWith("//") && word.matcher(line).find());
  }

  /** Adds a listing as it is. */
  public void append(Listing other) {
    lines.addAll(other.lines);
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
