package org.dxter.internal.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Sets two texts side by side, with the lines that they share level with each other. */
final class Columns {
  private static final int WIDTH = 76;

  /** A line looks for its like only so far ahead, which bounds the work. */
  private static final int REACH = 60;

  private Columns() {}

  static List<String> of(
      String leftTitle, List<String> left, String rightTitle, List<String> right) {
    List<String> lines = new ArrayList<>();
    add(leftTitle, ' ', rightTitle, lines);
    for (int i = 0, j = 0; i < left.size() || j < right.size(); ) {
      List<Integer> skip = nextShared(left.subList(i, left.size()), right.subList(j, right.size()));
      for (int k = 0; k < Collections.max(skip); k++) {
        add(
            k < skip.get(0) ? left.get(i + k) : "",
            '|',
            k < skip.get(1) ? right.get(j + k) : "",
            lines);
      }
      i += skip.get(0);
      j += skip.get(1);
      if (i < left.size() && j < right.size() && left.get(i).equals(right.get(j))) {
        add(left.get(i++), ' ', right.get(j++), lines);
      }
    }
    return lines;
  }

  /** How many lines of each come before the nearest that both have. */
  private static List<Integer> nextShared(List<String> left, List<String> right) {
    for (int distance = 0; distance < REACH; distance++) {
      for (int i = Math.max(0, distance - right.size() + 1);
          i <= distance && i < left.size();
          i++) {
        if (left.get(i).equals(right.get(distance - i))
            && (distance == 0 || left.get(i).strip().length() > 1)) {
          return List.of(i, distance - i);
        }
      }
    }
    return List.of(Math.min(1, left.size()), Math.min(1, right.size()));
  }

  /** A long line goes on below. */
  private static void add(String left, char mark, String right, List<String> lines) {
    List<String> first = Splitter.fixedLength(WIDTH).splitToList(left);
    List<String> second = Splitter.fixedLength(WIDTH).splitToList(right);
    for (int k = 0; k < Math.max(first.size(), second.size()); k++) {
      lines.add(
          (Strings.padEnd((k < first.size() ? first.get(k) : ""), WIDTH, ' ')
                  + " "
                  + mark
                  + " "
                  + (k < second.size() ? second.get(k) : ""))
              .stripTrailing());
    }
  }
}
