package org.dxter.internal.codegen.folder;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.driver.RoutineUnderTest;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.kernel.InstructionChecks;
import org.dxter.internal.codegen.kernel.InstructionSet;
import org.dxter.internal.codegen.print.ArrayCode;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.CheckResult;

/** Compiles functions on arrays, and runs them against LAPACK. */
final class NativeRun {
  private static final String DRIVER = "arrays.cpp";

  /** More problems than the widest registers have lanes, and no multiple of any. */
  private static final int BATCH = 35;

  private NativeRun() {}

  static ListMultimap<String, CheckResult> verify(List<Generated> all, Toolchain toolchain) {
    Generated first = all.get(0);
    if (all.stream().anyMatch(each -> each.settings().type() != first.settings().type())) {
      throw new Diagnostic("verify code of one element type together");
    }
    String flags = FolderTarget.spellings(first).text("native_flags");
    ListMultimap<String, CheckResult> verdicts = LinkedListMultimap.create();
    // Seeds that were generated together have one instruction set, so the first stands for them.
    Set<List<Source>> checked = new HashSet<>();
    for (Generated each : all) {
      if (InstructionSet.isIn(each.knowledge().vocabulary())
          && checked.add(each.settings().knowledge())) {
        verdicts.putAll(
            each.seed().name(),
            new InstructionChecks(each.knowledge(), each.settings().type()).code(toolchain, flags));
      }
    }
    verdicts.putAll(run(all, toolchain, flags));
    return verdicts;
  }

  private static ListMultimap<String, CheckResult> run(
      List<Generated> all, Toolchain toolchain, String flags) {
    Generated first = all.get(0);
    Listing declarations = new Listing(0);
    List<RoutineUnderTest> subjects = new ArrayList<>();
    List<String> sources = new ArrayList<>(List.of(DRIVER));
    for (Generated each : all) {
      String caller = "dxt_call_" + subjects.size();
      subjects.add(new RoutineUnderTest(each.seed().name(), caller, each));
      declarations.line(head(caller, each.seed()) + ";");
      sources.add(caller + ".c");
      toolchain.write(
          Map.of(caller + ".c", each.target().print(each) + "\n" + caller(caller, each)));
    }
    Map<String, String> runtime = first.target().runtime();
    runtime.keySet().stream().filter(name -> name.endsWith(".c")).forEach(sources::add);
    Driver.prepare(subjects, toolchain);
    toolchain.write(runtime);
    toolchain.write(Bundle.files("harness", DRIVER, "argument.h", "dense.h"));
    toolchain.write(Map.of("generated.h", declarations.toString()));
    List<String> objects =
        Parallel.map(
            sources,
            name -> {
              if (name.equals(DRIVER)) {
                toolchain.compile(
                    Toolchain.Tool.CXX, "-c -std=c++17 -O1 " + Driver.type(first) + " " + name);
              } else {
                toolchain.compile(Toolchain.Tool.CC, "-c -O1 " + name + " " + flags);
              }
              return name.replaceFirst("\\.c(pp)?$", ".o");
            },
            Search.Progress.SILENT);
    toolchain.compile(Toolchain.Tool.CXX, String.join(" ", objects) + " -o driver -ldl " + flags);
    List<String> arguments =
        List.of("" + first.parameter(first.target().mainBlock()), all.size() == 1 ? "72" : "10");
    return Driver.verdicts(subjects, "native", toolchain.run("driver", arguments, Map.of()));
  }

  private static String head(String name, Program seed) {
    List<String> parameters = new ArrayList<>();
    if (Operands.takeDiagonal(seed.operands().values())) {
      parameters.add("int unit");
    }
    seed.operands().values().forEach(each -> parameters.add("struct dxt_argument " + name(each)));
    return parameters.stream().collect(joining(", ", "int " + name + "(", ")"));
  }

  private static String name(Node.Parameter operand) {
    return "dxt_" + operand.index();
  }

  /**
   * A function that takes operands as the driver holds them, and calls the printed one. In a batch,
   * the driver's problem takes each place in turn.
   */
  private static Listing caller(String name, Generated generated) {
    Program seed = generated.seed();
    Spellings spellings = FolderTarget.spellings(generated);
    ArrayCode code = FolderTarget.functions(generated);
    List<String> sizes =
        FolderTarget.openSizes(seed).stream().map(size -> extent(size, seed)).toList();
    List<String> arguments = new ArrayList<>(List.of(spellings.optional("native_context")));
    arguments.add(code.hasBatch() ? "count" : "");
    arguments.add(Operands.takeDiagonal(seed.operands().values()) ? "unit" : "");
    arguments.addAll(sizes);
    Listing out = new Listing(0);
    out.line("typedef " + spellings.text("real") + " dxt_real;");
    out.line("#include \"dense.h\"");
    String memory = spellings.optional("native_memory");
    memory.lines().forEach(out::line);
    out.open(head(name, seed));
    out.line("static long calls;");
    out.line(
        "const long count = %s, own = calls++ * 7 %% count;"
            .formatted(code.hasBatch() ? BATCH : 1));
    out.line("int info[%s];".formatted(BATCH));
    List<String> ending = new ArrayList<>();
    for (Node.Parameter operand : seed.operands().values()) {
      String own = name(operand);
      boolean pivots = operand.type().is("pivots");
      String type =
          pivots ? "int" : spellings.text(operand.type().is("real") ? "real" : "scalar_type");
      if (Matrices.isScalar(operand.type())) {
        arguments.add("*(%s *)%s.data".formatted(type, own));
      } else if (code.hasBatch()
          || (Matrices.isMatrix(operand.type()) && !code.hasStride(operand))) {
        out.line(
            "void *const %s_all = dxt_stack(%1$s, sizeof(%s), count, own, %s);"
                .formatted(own, type, pivots ? 0 : 1));
        ending.add("dxt_unstack(%s, sizeof(%s), own, %1$s_all);".formatted(own, type));
        arguments.addAll(
            List.of(
                own + "_all", code.hasStride(operand) ? own + ".rows + !" + own + ".rows" : ""));
      } else {
        String data = memory.isEmpty() ? own + ".data" : own + "_sent";
        if (!memory.isEmpty()) {
          String bytes = "dxt_span(%s) * sizeof(%s)".formatted(own, type);
          out.line("void *const %s = dxt_send(%s.data, %s);".formatted(data, own, bytes));
          ending.add("dxt_fetch(%s.data, %s, %s);".formatted(own, data, bytes));
        }
        arguments.addAll(List.of(data, code.hasStride(operand) ? own + ".ld" : ""));
      }
    }
    if (code.takesWorkspace()) {
      out.line(
          "%s *const work = malloc(sizeof *work * %s_workspace(%s));"
              .formatted(spellings.text("scalar_type"), code.function(), String.join(", ", sizes)));
      arguments.add("work");
      ending.add("free(work);");
    }
    arguments.removeIf(String::isEmpty);
    out.line(
        (code.hasBatch() ? "%s_batch(%s, info);" : "info[0] = %s(%s);")
            .formatted(code.function(), String.join(", ", arguments)));
    ending.forEach(out::line);
    out.line("return info[own];");
    out.close();
    return out;
  }

  private static String extent(Size size, Program seed) {
    return ""
        + seed.extent(
            size,
            (operand, axis) -> new Expr.Name(name(operand) + (axis == 0 ? ".rows" : ".columns")));
  }
}
