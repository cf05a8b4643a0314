package org.dxter.internal.core.syntax;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.List;

/** A rule name in which a star stands for any text. */
public record Glob(String pattern) {
  public boolean matches(String name) {
    List<String> pieces = Splitter.on('*').splitToList(pattern);
    if (pieces.size() == 1 || !name.startsWith(pieces.get(0))) {
      return name.equals(pattern);
    }
    int position = pieces.get(0).length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      int found = name.indexOf(piece, position);
      if (found < 0) {
        return false;
      }
      position = found + piece.length();
    }
    return name.substring(position).endsWith(Iterables.getLast(pieces));
  }

  public static boolean any(Collection<String> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> new Glob(pattern).matches(name));
  }
}
