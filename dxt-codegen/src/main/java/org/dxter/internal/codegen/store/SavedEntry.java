package org.dxter.internal.codegen.store;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Vocabulary;

/**
 * How a loop is entered, as the words that follow the others of its header. A plain one has none.
 */
final class SavedEntry {
  private static final Joiner SPACED = Joiner.on(' ');
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

  private SavedEntry() {}

  static List<Object> words(Entry entry) {
    List<Object> words = new ArrayList<>();
    if (entry instanceof Entry.Arm arm) {
      words.addAll(List.of("arm", arm.first()));
    } else if (entry instanceof Entry.Repeat repeat) {
      words.addAll(List.of("repeat", repeat.times()));
    } else if (entry instanceof Entry.Base base) {
      words.addAll(List.of("base", SavedSize.word(base.range()), base.axis(), base.first()));
    } else if (entry instanceof Entry.Advancing advancing) {
      words.addAll(List.of("advancing", advancing.input()));
    } else if (entry instanceof Entry.At at) {
      words.addAll(List.of("at", at.input()));
    } else if (entry instanceof Entry.Width width) {
      words.addAll(List.of("width", width.input()));
    } else if (entry instanceof Entry.Pace pace) {
      words.addAll(List.of("pace", SavedSize.word(pace.leader()), pace.opposed()));
    } else if (entry instanceof Entry.Joins joins) {
      words.add("joins");
      joins.runs().forEach(run -> words.add(run.axis() + " " + SPACED.join(run.inputs())));
    } else if (entry instanceof Entry.Procedure procedure) {
      words.addAll(
          List.of(
              "procedure",
              SPACED.join(procedure.operands()),
              SavedSize.word(procedure.halves()),
              sizes(procedure.sizes())));
      procedure.calls().forEach(call -> words.add(sizes(call)));
    }
    return words;
  }

  static Entry restore(List<String> words, Vocabulary vocabulary) {
    Function<String, List<Size>> sizes =
        text -> WORDS.splitToStream(text).map(word -> SavedSize.size(word, vocabulary)).toList();
    return switch (words.isEmpty() ? "" : words.get(0)) {
      case "" -> Entry.PLAIN;
      case "arm" -> new Entry.Arm(Boolean.parseBoolean(words.get(1)));
      case "repeat" -> new Entry.Repeat(Double.parseDouble(words.get(1)));
      case "base" ->
          new Entry.Base(
              SavedSize.range(words.get(1), vocabulary),
              Integer.parseInt(words.get(2)),
              Boolean.parseBoolean(words.get(3)));
      case "advancing" -> new Entry.Advancing(Integer.parseInt(words.get(1)));
      case "at" -> new Entry.At(Integer.parseInt(words.get(1)));
      case "width" -> new Entry.Width(Integer.parseInt(words.get(1)));
      case "pace" ->
          new Entry.Pace(
              SavedSize.range(words.get(1), vocabulary), Boolean.parseBoolean(words.get(2)));
      case "joins" ->
          new Entry.Joins(
              words.stream()
                  .skip(1)
                  .map(SavedEntry::numbers)
                  .map(run -> new Entry.Joins.Run(run.get(0), run.subList(1, run.size())))
                  .toList());
      case "procedure" ->
          new Entry.Procedure(
              numbers(words.get(1)),
              sizes.apply(words.get(3)).stream().map(Size.Argument.class::cast).toList(),
              SavedSize.range(words.get(2), vocabulary),
              words.stream().skip(4).map(sizes).toList());
      default -> throw new IllegalArgumentException(words.get(0));
    };
  }

  private static String sizes(List<? extends Size> sizes) {
    return sizes.stream().map(SavedSize::word).collect(joining(" "));
  }

  private static List<Integer> numbers(String text) {
    return WORDS.splitToStream(text).map(Integer::valueOf).toList();
  }
}
