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
  public void line(String indented) {
    String text = indented.stripLeading();
    String indent = "  ".repeat(depth) + " ".repeat(indented.length() - text.length());
    int split = text.indexOf(" = ") + 2;
    boolean assigns = split > 2 && !text.substring(0, split).contains("(");
    if (indent.length() + text.length() > WIDTH && assigns && text.endsWith(";")) {
      lines.add(indent + text.substring(0, split));
      arguments(indent + "   " + text.substring(split), indent + "       ");
    } else {
      arguments(text.isEmpty() ? "" : indent + text, indent + "   ");
    }
  }

  private void arguments(String line, String indent) {
    boolean fixed = line.contains("\"") || line.contains("\n");
    int comma = fixed ? -1 : outermostComma(line);
    if (line.length() > WIDTH && comma > indent.length() && line.endsWith(");")) {
      lines.add(line.substring(0, comma + 1));
      arguments(indent + line.substring(comma + 1), indent);
    } else {
      lines.add(line);
    }
  }

  /** The last comma within the width, of those that stand within the fewest brackets. */
  private static int outermostComma(String line) {
    int best = -1;
    for (int at = 0, depth = 0, least = Integer.MAX_VALUE;
        at < Math.min(WIDTH, line.length());
        at++) {
      depth += line.charAt(at) == '(' ? 1 : line.charAt(at) == ')' ? -1 : 0;
      if (line.startsWith(", ", at) && depth <= least) {
        best = at;
        least = depth;
      }
    }
    return best;
  }

  /** Adds a spelling's lines. In place of its {@code $body}, an action adds more at that depth. */
  void around(List<String> spelled, Runnable body) {
    for (String line : spelled) {
      int deeper = line.indexOf(Spellings.BODY) / 2;
      if (line.contains(Spellings.BODY)) {
        depth += deeper;
        body.run();
        depth -= deeper;
      } else if (line.isEmpty()) {
        gap();
      } else {
        line(line);
      }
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

  /** Items on one line, or on several with the later ones indented. */
  public static String wrap(List<String> items, String separator, int indent) {
    StringBuilder text = new StringBuilder();
    int column = indent;
    for (String item : items) {
      boolean full = column + item.length() + ") {".length() > WIDTH;
      if (!text.isEmpty()) {
        text.append(separator).append(full ? "\n" + " ".repeat(indent) : " ");
      }
      text.append(item);
      column = (full ? indent : column) + item.length() + separator.length() + 1;
    }
    return text.toString();
  }

  /** Adds some lines as they are. */
  public void verbatim(String text) {
    lines.add(text);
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
