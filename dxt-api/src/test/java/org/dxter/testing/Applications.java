package org.dxter.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;

/** The application problems, and the seeds that use all the notation. */
public final class Applications {
  private static final Pattern HEAD = Pattern.compile("# [^:\n]*: (\\S+)\noperation (\\w+)");

  private Applications() {}

  /** With the seeds of both files. */
  public static Dxter forTarget(String target) {
    return Dxter.forTarget(target)
        .knowledge(Fixtures.sample("applications.dxt"))
        .knowledge(Fixtures.sample("notation.dxt"));
  }

  /** The sizes of each problem, by its name. */
  public static Map<String, Map<String, Long>> sizes() {
    Map<String, Map<String, Long>> all = new LinkedHashMap<>();
    HEAD.matcher(Fixtures.read(Fixtures.sample("applications.dxt")))
        .results()
        .forEach(
            head ->
                all.put(
                    head.group(2),
                    Maps.transformValues(
                        Splitter.on(',').withKeyValueSeparator('=').split(head.group(1)),
                        Long::valueOf)));
    return all;
  }

  public static String[] notation() {
    return Pattern.compile("operation ([\\w-]+)")
        .matcher(Fixtures.read(Fixtures.sample("notation.dxt")))
        .results()
        .map(head -> head.group(1))
        .toArray(String[]::new);
  }

  /**
   * Each problem at its own sizes, and the other seeds, are right in the JVM. Returns the latter.
   */
  public static List<Implementation> assertAllVerify(String target) {
    List<Implementation> others = forTarget(target).size(300).generateAll(notation());
    Stream<Implementation> problems =
        sizes().entrySet().parallelStream()
            .map(
                problem -> {
                  Dxter dxter = forTarget(target);
                  for (Map.Entry<String, Long> size : problem.getValue().entrySet()) {
                    dxter = dxter.size(size.getKey(), size.getValue());
                  }
                  return dxter.generate(problem.getKey());
                });
    Stream.concat(others.parallelStream(), problems)
        .forEach(each -> assertThat(each.verify()).as(each.name()).matches(Verdict::passed));
    return others;
  }
}
