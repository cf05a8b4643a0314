package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.driver.RoutineUnderTest;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;

/** The files of a library's CMake project. */
final class Project {
  private static final Pattern ROUTINE = Pattern.compile("\\bdxt_call_\\w+");

  private Project() {}

  /** With the kernels of some instruction sets. */
  static Map<String, String> of(List<Routine> routines, List<String> sets) {
    Map<String, String> files = new LinkedHashMap<>();
    List<String> sources = new ArrayList<>();
    List<RoutineUnderTest> subjects = new ArrayList<>();
    Listing prototypes = new Listing(0);
    Listing inner = new Listing(0);
    Listing winners = new Listing(0);
    Listing exports = new Listing(2);
    Set<String> functions = new HashSet<>();
    LibraryCalls calls = new LibraryCalls(routines.get(0).first().knowledge());
    SmallKernels small = new SmallKernels(routines);
    // They take the longest to compile, so they come first.
    files.putAll(small.files());
    sources.addAll(files.keySet());
    Iterator<String> texts =
        Parallel.map(
                routines,
                routine -> Sources.routine(routine, Dispatch.of(routine, calls), small),
                Search.Progress.SILENT)
            .iterator();
    for (Routine routine : routines) {
      BlisPrinter entry = new BlisPrinter(routine.first(), "");
      String file = file(routine.first());
      files.put(file, texts.next());
      sources.add(file);
      functions.add(Sources.inner(routine.first().seed()));
      inner.line(entry.parameters().byAddress(Sources.inner(routine.first().seed())) + ";");
      prototypes.paragraph(entry.declaration());
      exports.line(entry.function() + ";");
      subjects.addAll(subjects(routine, entry, winners));
    }
    Map<String, String> standard = standardNames(routines, functions);
    files.putAll(standard);
    sources.addAll(standard.keySet());
    Map<String, String> runtime =
        Blis.runtime(routines.get(0).first().knowledge(), sets, files.values());
    runtime.forEach((name, text) -> files.put("runtime/" + name, text));
    runtime.keySet().stream()
        .filter(name -> name.endsWith(".c"))
        .forEach(name -> sources.add("runtime/" + name));
    RoutineUnderTest.projectFiles(subjects)
        .forEach((name, text) -> files.put("test/" + name, text));
    Bundle.files("blis/drivers", "verify.cpp", "operands.hpp")
        .forEach((name, text) -> files.put("test/" + name, text));
    Map.of(
            "CMakeLists.txt", sources.stream().map(name -> "  " + name + "\n").collect(joining()),
            "include/dxtblas.h", prototypes.toString(),
            "abi/abi.h", inner.toString(),
            "exports.map", exports.toString(),
            "test/generated.h", winners.toString())
        .forEach((name, lines) -> files.put(name, Bundle.fill(bundled(name), lines)));
    files.put("routines.json", PythonTable.of(routines));
    Stream.of(
            "README.md",
            "__init__.py",
            "include/dxtblas_gemmt.h",
            "abi/blas_names.h",
            "abi/columns.h",
            "abi/drivers.h",
            "abi/exports.h",
            "cmake/dxtblas.pc.in")
        .forEach(name -> files.put(name, bundled(name)));
    return files;
  }

  /** The sources of the entry points, for a library that defines some functions. */
  private static Map<String, String> standardNames(List<Routine> routines, Set<String> functions) {
    Map<String, String> standard =
        new LinkedHashMap<>(
            Bundle.files("blis/project", "abi/callers.c", "abi/openblas.c", "abi/tally.c"));
    // The BLAS's names come with a library that has all the routines behind them.
    String blas = bundled("abi/blas.c");
    if (ROUTINE.matcher(blas).results().allMatch(m -> functions.contains(m.group()))) {
      standard.put("abi/blas.c", blas);
    }
    EntryPoints declared =
        new EntryPoints(
            routines.get(0).first().knowledge(),
            routines.stream().map(each -> each.first().seed().name()).collect(Collectors.toSet()));
    standard.put("abi/exports.c", declared.source());
    return standard;
  }

  static String file(Generated generated) {
    return "src/" + new BlisPrinter(generated, "").function() + ".c";
  }

  /** A routine and each of its winners, for the test driver, which gets their prototypes. */
  private static List<RoutineUnderTest> subjects(
      Routine routine, BlisPrinter entry, Listing prototypes) {
    Generated first = routine.first();
    String name = first.seed().name();
    List<RoutineUnderTest> subjects =
        new ArrayList<>(List.of(new RoutineUnderTest(name, entry.function(), first)));
    for (BlisPrinter winner : Sources.winners(routine)) {
      subjects.add(
          new RoutineUnderTest(name + " shape " + subjects.size(), winner.function(), first));
      prototypes.line(winner.prototype() + ";");
    }
    return subjects;
  }

  private static String bundled(String name) {
    return requireNonNull(Bundle.files("blis/project", name).get(name));
  }
}
