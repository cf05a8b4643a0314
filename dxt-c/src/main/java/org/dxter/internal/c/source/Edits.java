package org.dxter.internal.c.source;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import org.dxter.internal.c.source.SourceFile.Insertion;

/** Insertions into the text of a unit. No byte of it is ever changed or dropped. */
public final class Edits {
  private final Unit unit;
  private final Deque<Insertion> edits = new ArrayDeque<>();

  public Edits(Unit unit) {
    this.unit = unit;
  }

  public Unit unit() {
    return unit;
  }

  /** Texts at one place come out in the order in which they were inserted. */
  public void insert(int offset, String lines) {
    edits.addLast(new Insertion(offset, lines));
  }

  /** The same, but before those that are there. */
  public void prepend(int offset, String lines) {
    edits.addFirst(new Insertion(offset, lines));
  }

  /** Lines that come before all of the text, and before the insertions so far. */
  void atTop(String lines) {
    if (!lines.isEmpty()) {
      prepend(unit.main().file().start(), lines);
    }
  }

  /** Lines that come after all of it. */
  void atEnd(String lines) {
    SourceFile file = unit.main().file();
    if (!lines.isEmpty()) {
      insert(unit.text().length(), file.linesAt(file.text().length(), lines).text());
    }
  }

  public Edits copy() {
    Edits copy = new Edits(unit);
    copy.edits.addAll(edits);
    return copy;
  }

  public boolean isEmpty() {
    return edits.isEmpty();
  }

  public String inserted() {
    return edits.stream().map(Insertion::text).collect(joining("\n"));
  }

  /** What each reading of a file gets, in the order of its own text. */
  public ListMultimap<Inclusion, Insertion> byInclusion() {
    ListMultimap<Inclusion, Insertion> all = ArrayListMultimap.create();
    for (Insertion each : edits.stream().sorted(Comparator.comparing(Insertion::offset)).toList()) {
      Inclusion.Place place = unit.main().locate(each.offset());
      all.put(place.inclusion(), new Insertion(place.offset(), each.text()));
    }
    return all;
  }
}
