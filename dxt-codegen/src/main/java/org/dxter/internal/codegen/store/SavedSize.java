package org.dxter.internal.codegen.store;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Statement;

/**
 * A size as one word. A part is its extent, a slash, and its block size, level, control and index
 * between colons. A compound size is a function of such words, as in {@code min(m,n)}.
 */
final class SavedSize {
  private SavedSize() {}

  static String word(Size.Range range) {
    return word(new Size.Part(range, 1));
  }

  static String word(Size size) {
    if (size instanceof Size.Part part) {
      Size.Range range = part.range();
      return "%s/%s:%s:%s:%s"
          .formatted(
              word(range.extent()),
              range.block(),
              range.level(),
              Ascii.toLowerCase(range.control().name()),
              part.index());
    } else if (size instanceof Size.Argument argument) {
      return "argument(%s,%s,%s)"
          .formatted(argument.name(), word(argument.first()), argument.depth());
    } else if (size instanceof Size.Symbol) {
      return size.toString();
    }
    String function =
        size instanceof Size.Sum ? "sum" : size instanceof Size.Min ? "min" : "excess";
    return size.operands().stream().map(SavedSize::word).collect(joining(",", function + "(", ")"));
  }

  static Size.Range range(String word, Vocabulary vocabulary) {
    return ((Size.Part) size(word, vocabulary)).range();
  }

  static Size size(String word, Vocabulary vocabulary) {
    if (word.endsWith(")")) {
      return compound(word, vocabulary);
    }
    int cut = word.lastIndexOf('/');
    if (cut < 0) {
      return new Size.Symbol(word);
    }
    List<String> parts = Splitter.on(':').splitToList(word.substring(cut + 1));
    return new Size.Part(
        new Size.Range(
            size(word.substring(0, cut), vocabulary),
            vocabulary.block(parts.get(0)),
            Integer.parseInt(parts.get(1)),
            Statement.Control.valueOf(Ascii.toUpperCase(parts.get(2)))),
        Integer.parseInt(parts.get(3)));
  }

  private static Size compound(String word, Vocabulary vocabulary) {
    int open = word.indexOf('(');
    List<String> words = new ArrayList<>();
    for (int at = open + 1, from = at, depth = 0; at < word.length(); at++) {
      char next = word.charAt(at);
      if (depth == 0 && (next == ',' || next == ')') && at > from) {
        words.add(word.substring(from, at));
        from = at + 1;
      }
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
    }
    IntFunction<Size> size = at -> size(words.get(at), vocabulary);
    return switch (word.substring(0, open)) {
      case "argument" ->
          new Size.Argument(words.get(0), size.apply(1), Integer.parseInt(words.get(2)));
      case "min" -> Sizes.min(size.apply(0), size.apply(1));
      case "excess" -> Sizes.excess(size.apply(0), size.apply(1));
      case "sum" -> IntStream.range(0, words.size()).mapToObj(size).reduce(Sizes.ZERO, Sizes::sum);
      default -> throw new IllegalArgumentException(word);
    };
  }
}
