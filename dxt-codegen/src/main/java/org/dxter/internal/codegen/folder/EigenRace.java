package org.dxter.internal.codegen.folder;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.driver.RoutineUnderTest;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.print.ArrayCode;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;

/** Races self-contained C against the same steps in Eigen. */
final class EigenRace implements Target.Timing {
  private static final String DRIVER = "batches.cpp";
  private static final String OUR_FLAGS = "-O2";

  // GCC 12 warns of the vectors that its own AVX-512 intrinsics leave undefined on purpose.
  private static final String EIGEN_FLAGS =
      "-std=c++20 -O3 -march=native -DNDEBUG -Wno-uninitialized -Wno-maybe-uninitialized";
  private static final double RACE_FLOPS = 1e10;

  /** A file to compile, which is named without its extension. */
  private record Unit(String name, Toolchain.Tool tool, String flags, String text) {
    String compile(Toolchain toolchain) {
      String file = name + (tool.equals(Toolchain.Tool.CC) ? ".c" : ".cpp");
      toolchain.write(Map.of(file, text));
      toolchain.compile(tool, "-c " + flags + " " + file);
      return name + ".o";
    }
  }

  @Override
  public Profile tune(KnowledgeBase knowledge, Toolchain toolchain) {
    throw new Diagnostic("this target has no prices for 'tune' to fit");
  }

  @Override
  public Settings forBench(Settings settings) {
    return settings;
  }

  @Override
  public Function<Generated, String> bench(
      List<Generated> all, Optional<String> library, List<String> peers, Toolchain toolchain) {
    Generated first = all.get(0);
    if (library.isPresent() || !peers.isEmpty()) {
      throw new Diagnostic(
          "target " + first.target().name() + " races Eigen, and takes no --peer or --library");
    }
    all.forEach(each -> RoutineUnderTest.requireReference(each.seed()));
    Map<String, EigenPeer> eigen = new LinkedHashMap<>();
    all.forEach(each -> eigen.computeIfAbsent(each.seed().name(), name -> new EigenPeer(each)));
    String absence = absence(toolchain);
    List<RoutineUnderTest> subjects = new ArrayList<>();
    List<Unit> units = new ArrayList<>();
    for (Generated each : all) {
      String caller = "dxt_call_" + subjects.size();
      units.addAll(ours(caller, each, RoutineUnderTest.suffix(all, subjects.size())));
      subjects.add(new RoutineUnderTest(each.seed().name(), caller, each));
    }
    for (Generated each : all) {
      EigenPeer peer = eigen.remove(each.seed().name());
      if (peer != null && absence.isEmpty()) {
        String prefix = "dxt_eigen_" + each.seed().name().replaceAll("\\W", "_") + "_";
        units.add(new Unit(prefix, Toolchain.Tool.CXX, EIGEN_FLAGS, peer.source(prefix)));
        peer.styles()
            .forEach(
                style ->
                    subjects.add(new RoutineUnderTest("Eigen " + style, prefix + style, each)));
      }
    }
    build(subjects, units, toolchain);
    return each ->
        absence
            + Driver.finished(
                toolchain.run(
                    "driver", Driver.benchArguments(all, each, RACE_FLOPS, peers), Map.of()));
  }

  /** The line with which a driver would report that Eigen is not there, or nothing. */
  private static String absence(Toolchain toolchain) {
    try {
      toolchain.requireLibrary(Toolchain.Tool.CXX, "eigen3/Eigen/Core", "m", "libeigen3-dev");
      return "";
    } catch (Toolchain.Missing e) {
      return "absent\tEigen cannot be included; install it (Debian: libeigen3-dev), or point"
          + " CXXFLAGS at the folder that holds eigen3\n";
    }
  }

  /** The printed file as it is, and its caller. The suffix keeps a seed's candidates apart. */
  private static List<Unit> ours(String caller, Generated generated, String suffix) {
    ArrayCode code = FolderTarget.functions(generated);
    String flags =
        Stream.of("", "_batch", "_workspace")
            .map(ending -> " -D%s=%1$s%s".formatted(code.function() + ending, suffix))
            .collect(joining("", OUR_FLAGS, ""));
    return List.of(
        new Unit(
            caller + "_printed", Toolchain.Tool.CC, flags, generated.target().print(generated)),
        new Unit(caller, Toolchain.Tool.CC, flags, BatchCaller.source(caller, generated, code)));
  }

  private static void build(
      List<RoutineUnderTest> subjects, List<Unit> contenders, Toolchain toolchain) {
    Generated first = subjects.get(0).generated();
    Spellings spellings = FolderTarget.spellings(first);
    Listing declarations = new Listing(0);
    declarations.line("#define DXT_RUNS_HERE (" + spellings.text("isa_test") + ")");
    declarations.line(
        "#define DXT_SETTING \"%s\"".formatted(first.parameter("batch") != 0 ? "batch" : "loop"));
    subjects.forEach(
        each ->
            declarations.line(BatchCaller.head(each.function(), each.generated().seed()) + ";"));
    Driver.prepare(subjects, toolchain);
    toolchain.write(Bundle.files("harness", "batch.h", EigenPeer.HEADER));
    toolchain.write(Map.of("generated.h", declarations.toString()));
    List<Unit> units = new ArrayList<>(contenders);
    units.add(
        0,
        new Unit(
            "driver",
            Toolchain.Tool.CXX,
            "-std=c++17 -O1 " + Driver.type(first),
            Bundle.files("harness", DRIVER).getOrDefault(DRIVER, "")));
    List<String> objects =
        Parallel.map(units, unit -> unit.compile(toolchain), Search.Progress.SILENT);
    toolchain.compile(
        Toolchain.Tool.CXX,
        String.join(" ", objects) + " -o driver -ldl " + spellings.text("native_flags"));
  }
}
