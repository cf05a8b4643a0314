package org.dxter.internal.c.source;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Insertions into a text. No byte of it is ever changed or dropped. */
public final class Edits {
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

  private record Edit(int offset, String text) {}

  private final Unit unit;
  private final String newline;
  private final List<Edit> edits = new ArrayList<>();

  public Edits(Unit unit) {
    this.unit = unit;
    this.newline = unit.newline();
  }

  /** Texts at one place come out in the order in which they were inserted. */
  public void insert(int offset, String lines) {
    edits.add(new Edit(offset, lines.replace("\n", newline)));
  }

  /** The same, but before those that are there. */
  public void prepend(int offset, String lines) {
    edits.add(0, new Edit(offset, lines.replace("\n", newline)));
  }

  /** Lines that come before all of the text, and before the insertions so far. */
  void atTop(String lines) {
    prepend(unit.start(), lines);
  }

  /** Lines that come after all of it. */
  void atEnd(String lines) {
    // The last line may have no end, or go on past it.
    insert(
        unit.text().length(),
        lines.isEmpty() ? "" : (unit.text().endsWith("\n") ? "\n" : "\n\n") + lines);
  }

  public Edits copy() {
    Edits copy = new Edits(unit);
    copy.edits.addAll(edits);
    return copy;
  }

  public String inserted() {
    return edits.stream().map(Edit::text).collect(joining("\n"));
  }

  public String apply() {
    StringBuilder text = new StringBuilder();
    int done = 0;
    int line = 1;
    boolean numbered = unit.configuration().readsLineNumbers();
    for (Map.Entry<Integer, Collection<Edit>> here :
        new TreeMap<>(Multimaps.index(edits, Edit::offset).asMap()).entrySet()) {
      String added = here.getValue().stream().map(Edit::text).collect(joining());
      text.append(unit.text(), done, here.getKey()).append(added);
      line = numbered ? lineAfter(line, done, here.getKey()) : line;
      done = here.getKey();
      if (numbered && added.contains("\n")) {
        text.append(
            (added.endsWith("\n") ? "" : unit.newline()) + "#line " + line + unit.newline());
      }
    }
    return text.append(unit.text(), done, unit.text().length()).toString();
  }

  /** The value of {@code __LINE__} at the end of a range, given that at its start. */
  private int lineAfter(int first, int start, int end) {
    int line = first;
    int from = start;
    for (Directives.Directive each : unit.directives().within(start, end)) {
      Matcher number = Pattern.compile("(?:line )?(\\d{1,9})\\b.*").matcher(each.text());
      if (number.matches()) {
        line = Integer.parseInt(number.group(1)) - 1;
        from = each.end();
      }
    }
    return line + (int) LINE_END.matcher(unit.text()).region(from, end).results().count();
  }
}
