package org.dxter.internal.c.parallel;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;

/**
 * The parallel region around a loop. Each thread takes on the caller's floating-point modes, and
 * hands back its exception flags and its errno, which OpenMP keeps apart.
 */
record ParallelRegion(CopyOut copyOut) {
  /** The test that threads can be used at all. */
  static final String POSSIBLE = "DXT_ON_THREADS";

  /** The headers that some code needs, as text for the top of its file. */
  static List<String> runtime(String code) {
    Map<String, String> uses =
        ImmutableMap.of(
            "threads.h",
            "dxt_enter",
            "copies.h",
            "dxt_keep|DXT_FILL",
            "stacks.h",
            "DXT_FITS",
            "ranges.h",
            "dxt_are_apart");
    return Bundle.files("parallel", uses.keySet().toArray(String[]::new)).entrySet().stream()
        .filter(
            each -> Pattern.compile(requireNonNull(uses.get(each.getKey()))).matcher(code).find())
        .map(each -> each.getValue().substring(each.getValue().indexOf("\n\n")).strip())
        .toList();
  }

  /** The lines up to the loop, with more clauses for the region's directive. */
  String opening(List<String> clauses) {
    List<String> all = new ArrayList<>(clauses);
    if (!copyOut.names.isEmpty()) {
      all.add(0, "private(" + String.join(", ", copyOut.names) + ")");
    }
    return Streams.concat(
            Stream.of("{ dxt_state dxt_caller = dxt_save();"),
            copyOut.room().map(each -> "const dxt_state *dxt_last = 0;").stream(),
            copyOut.shared.stream(),
            Stream.of(
                OpenMp.directive("parallel", all), "{ dxt_state dxt_own = dxt_enter(&dxt_caller);"),
            copyOut.own.stream(),
            copyOut.starts.stream())
        .collect(joining("\n"));
  }

  String closing() {
    return Stream.concat(
            copyOut.ends().stream(),
            Stream.of(
                "dxt_leave(&dxt_own, &dxt_caller); } "
                    + copyOut.room().map(each -> "__builtin_free(dxt_room); ").orElse("")
                    + "dxt_restore(&dxt_caller); }"))
        .collect(joining("\n"));
  }
}
