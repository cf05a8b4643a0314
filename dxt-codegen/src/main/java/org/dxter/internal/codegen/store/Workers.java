package org.dxter.internal.codegen.store;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A team of threads or a grid of processes.
 *
 * @param extents the number of threads, the grid's rows and columns, or nothing on a serial target
 */
public record Workers(@JsonValue List<Long> extents) {
  /** The first profiles hold words, such as "a 2 x 3 grid". */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Workers read(JsonNode saved) {
    List<Long> extents =
        saved.isTextual()
            ? Pattern.compile("\\d{1,9}")
                .matcher(saved.asText())
                .results()
                .map(number -> Long.valueOf(number.group()))
                .toList()
            : Streams.stream(saved).map(JsonNode::longValue).toList();
    if (extents.isEmpty()
        || extents.size() > 2
        || extents.stream().anyMatch(each -> each < 1 || each > Profile.MAX_COUNT)) {
      throw new IllegalArgumentException("neither threads nor a grid");
    }
    return new Workers(extents);
  }

  public long count() {
    return extents.stream().reduce(1L, (a, b) -> a * b);
  }

  @Override
  public String toString() {
    if (extents.isEmpty()) {
      return "one processor";
    }
    if (extents.size() == 2) {
      return "a " + extents.get(0) + " x " + extents.get(1) + " grid";
    }
    return count() + (count() == 1 ? " thread" : " threads");
  }
}
