package org.dxter.internal.c.source;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Insertions into a text. No byte of it is ever changed or dropped. */
public final class Edits {
  private record Edit(int offset, String text) {}

  private final Unit unit;
  private final List<Edit> edits = new ArrayList<>();

  public Edits(Unit unit) {
    this.unit = unit;
  }

  /** Texts at one place come out in the order in which they were inserted. */
  public void insert(int offset, String lines) {
    edits.add(new Edit(offset, lines.replace("\n", unit.newline())));
  }

  /** The same, but before those that are there. */
  public void prepend(int offset, String lines) {
    edits.add(0, new Edit(offset, lines.replace("\n", unit.newline())));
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
    for (Edit edit : ImmutableList.sortedCopyOf(Comparator.comparing(Edit::offset), edits)) {
      text.append(unit.text(), done, edit.offset()).append(edit.text());
      done = edit.offset();
    }
    return text.append(unit.text(), done, unit.text().length()).toString();
  }
}
