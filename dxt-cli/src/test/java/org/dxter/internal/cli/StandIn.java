package org.dxter.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;

/** Runs programs in a scratch folder on a project's libdxtscalapack.so, which scripts get as $1. */
record StandIn(Path project, Path scratch) {
  static final Path SAMPLES = Fixtures.CHECKOUT.resolve("dxt-cli/src/test/resources/scalapack");

  private static final Pattern BYTES = Pattern.compile("with (\\d+) of at most (\\d+) bytes");

  private Toolchain.Run shell(Map<String, String> variables, String script, String argument) {
    Path library = project.resolve("build/libdxtscalapack.so");
    if (!Files.exists(library)) {
      Tools.missing("install libscalapack-openmpi-dev");
    }
    return Tools.shell(scratch, variables, script, "" + library, argument);
  }

  void compile(Path source, String flags) {
    String command =
        "mpicxx -std=c++17 -Wall -Wextra -Werror \"$2\" %s -lscalapack-openmpi -ldl -o main";
    shell(Map.of(), command.formatted(flags), "" + source);
  }

  /** A policy forces it to serve, in blocks that small problems have several of. */
  Toolchain.Run run(int ranks, String policy, String command) {
    Map<String, String> variables = new HashMap<>(Tools.LAUNCH);
    variables.put("DXTER_SCALAPACK", policy);
    variables.put("DXTER_SCALAPACK_BLOCK", policy.isEmpty() ? "" : "8");
    variables.put("DXTER_SCALAPACK_LOG", "1");
    Toolchain.Run run = shell(variables, "mpirun -n " + ranks + " " + command, "");
    bounds(run.errors());
    return run;
  }

  /** The bytes that each served call was allowed, none of which it may have exceeded. */
  static List<Long> bounds(String log) {
    List<Long> bounds = new ArrayList<>();
    for (MatchResult call : BYTES.matcher(log).results().toList()) {
      bounds.add(Long.valueOf(call.group(2)));
      assertThat(Long.valueOf(call.group(1))).isLessThanOrEqualTo(bounds.get(bounds.size() - 1));
    }
    return bounds;
  }

  static void requireServed(Toolchain.Run run, String prefix, String routines) {
    for (String routine : Splitter.on(' ').split(routines)) {
      assertThat(run.errors().contains(" " + prefix + routine + "_ served")).as(routine).isTrue();
    }
  }

  /** Their grids are row-major, and most lie on only some of the ranks. */
  void requireTesters(char type, String policy) {
    boolean complex = "cz".indexOf(type) >= 0;
    String blas =
        complex
            ? "gemm symm hemm syrk herk syr2k her2k trmm trsm geadd tradd"
            : "gemm symm syrk syr2k trmm trsm geadd tradd";
    Fixtures.write(
        scratch,
        Ascii.toUpperCase("p" + type + "blas3tst") + ".dat",
        Fixtures.read(SAMPLES.resolve("BLAS3.dat"))
                .replace("ALPHA", complex ? "(2.0,-1.0)" : "2.0")
                .replace("BETA", complex ? "(-3.0,0.5)" : "-3.0")
            + Splitter.on(' ')
                .splitToStream(blas)
                .map(name -> "%-7s T\n".formatted(Ascii.toUpperCase("p" + type + name)))
                .collect(joining()));
    Toolchain.Run run = tester(6, policy, "PBLAS/" + type + "pb3tst");
    assertThat(run.output()).contains("Error-exit tests completed").doesNotContain("ERROR");
    for (String name : Splitter.on(' ').split(Ascii.toUpperCase(blas))) {
      // Run, passed, failed, skipped: a complex rank-k update takes one of T and C.
      String counts = complex && name.endsWith("K") ? " +48 +32 +0 +16" : " +48 +48 +0 +0";
      assertThat(run.output()).containsPattern("P." + name + counts);
    }
    requireServed(run, "p" + type, blas);

    String reduction = complex ? "hegst unmqr" : "sygst ormqr";
    String[][] paths = {
      {"llt", "LLT", "L", "potrf potrs"},
      {"llt", "LLT", "U", "potrf potrs"},
      {"lu", "LU", "", "getrf getrs"},
      {"inv", "INV", "", "trtri potri"},
      {"qr", "QR", "", "geqrf"},
      {"gsep", "SEP", "", reduction}
    };
    for (String[] path : paths) {
      String input = path[1] + ".dat";
      Fixtures.write(
          scratch, input, Fixtures.read(SAMPLES.resolve(input)).replace("UPLO", path[2]));
      run = tester(4, policy, "x" + type + path[0]);
      assertThat(run.output())
          .containsPattern(" [1-9]\\d+ tests completed and passed")
          .contains(" 0 tests completed and failed", " 0 tests skipped");
      requireServed(run, "p" + type, path[3]);
    }
  }

  private Toolchain.Run tester(int ranks, String policy, String program) {
    return run(ranks, policy, "-x LD_PRELOAD=\"$1\" /usr/lib/*/scalapack/openmpi-tests/" + program);
  }
}
