package org.dxter;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.dxter.testing.Fixtures;

/** Lifts C files, and builds and runs them beside their originals. */
record Lifts(Path folder) {
  static final Path SOURCES = Scratch.RESOURCES.resolve("lift");
  static final Lifter CBLAS = Lifter.forTarget("cblas");
  static final Lifter CUBLAS = Lifter.forTarget("cublas");
  static final String BLAS = "-lopenblas -llapacke";
  static final String DEVICE = "-I" + SOURCES.resolve("device") + " -D__CUDACC__";

  /** So small that the cases' sizes take the calls, and cross the blocks. */
  private static final String SMALL =
      "parameter least_work = 2\nblock NB = 12\nblock IB = 5 within NB\n";

  /** Writes {@code lifted.c}, and beside it the folder of any generated kernels. */
  Report lift(Path source, Lifter lifter, String... flags) {
    Lifted lifted = lifter.flags(Lists.asList("-I" + SOURCES, flags)).lift(source);
    lifted.source().write(folder.resolve("lifted.c"));
    if (lifted.hasKernels()) {
      lifted.writeKernels(folder.resolve("dxter-kernels"));
    }
    return Report.of(source, lifted);
  }

  Lifter small(Lifter lifter) {
    return lifter.knowledge(Fixtures.write(folder, "small.dxt", SMALL));
  }

  String shell(String line) {
    return Scratch.shell(folder, line);
  }

  /** For each case of a file, whether it agrees with {@code lifted.c} by calls or by loops. */
  Map<String, String> compare(Path source, String flags, String libraries) {
    build(source, "compare", flags, libraries);
    return verdicts("./compare");
  }

  /** Makes the program of a driver, from the cases of a file and from {@code lifted.c}. */
  void build(Path source, String driver, String flags, String libraries) {
    Fixtures.write(
        folder,
        "watched.c",
        Fixtures.read(folder.resolve("lifted.c"))
            .replaceAll("// \\w+(:.*)? := .*|(?=DXT_LAUNCH\\(dxt_kernel)", "fast();"));
    String compile = "$CC -fopenmp -Wno-unused-parameter '-I%s' %s ".formatted(SOURCES, flags);
    shell(
        "%s -DSIDE=0 -c '%s' -o original.o; %s -DSIDE=1 -c watched.c; %s -O2 -c '%s' -o driver.o;"
                .formatted(compile, source, compile, compile, SOURCES.resolve(driver + ".c"))
            + "%s driver.o watched.o original.o %s -lm -o %s"
                .formatted(compile, libraries, driver));
  }

  /** What a driver says of each case. */
  Map<String, String> verdicts(String command) {
    return shell("OMP_NUM_THREADS=1 " + command)
        .lines()
        .collect(Collectors.toMap(line -> line.split(" ")[0], line -> line.split(" ", 2)[1]));
  }

  /** The cases of a file, by name. */
  static Map<String, String> cases(Path source) {
    return Pattern.compile("(?ms)^CASE\\((\\w+)\\).*?^}\n")
        .matcher(Fixtures.read(source))
        .results()
        .collect(
            Collectors.toMap(
                each -> each.group(1), MatchResult::group, (a, b) -> a, LinkedHashMap::new));
  }

  Path withCases(Collection<String> cases) {
    String forms = Fixtures.read(SOURCES.resolve("forms.c"));
    return Fixtures.write(
        folder, "cases.c", forms.substring(0, forms.indexOf("CASE(")) + String.join("\n", cases));
  }
}
