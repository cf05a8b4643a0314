package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rewritten C is right under other flags and headers, or does not compile. */
class ConfigurationTest {
  private static final String PROGRAM =
      """
      #include <assert.h>
      #include <stdio.h>
      #include "config.h"
      #ifdef LOUD
      #define gain loud
      #endif
      #ifndef AT
      #define AT(i) x[(i) * WIDE]
      #endif
      extern const real gain;
      void f(real *x, real other) {
        const real scale = gain;
        assert(x[0] < other);
        for (int i = 0; i < N; i++) AT(i) *= scale;
      #if MODE > 1 // a comment
        x[0] = other;
      #endif
      }
      #ifndef MODE
      #define MODE 2
      #endif
      void g(void) { puts(VERSION); }\
      """;

  private static final String HEADER =
      """
      #ifndef CONFIG_H
      #define CONFIG_H
      #ifdef __cplusplus
      extern "C"
      #endif
      void g(void);
      #ifndef N
      #define N 100000
      #endif
      #ifndef WIDE
      #define WIDE (1 + 1)
      #endif
      #ifdef SINGLE
      typedef float real;
      #else
      typedef double real;
      #endif
      #endif
      """;

  private static final List<String> FLAGS = List.of("-DNDEBUG", "-DVERSION=\"1\"", "-fopenmp");

  @TempDir Path folder;

  private boolean compiles(Path file, String... more) {
    List<String> words = new ArrayList<>(FLAGS);
    words.addAll(List.of(more));
    words.addAll(List.of("-fsyntax-only", "" + file));
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      return toolchain.run(Toolchain.Tool.CC, words, Map.of()).status() == 0;
    }
  }

  /** Writes {@code out.c}. */
  private Report rewrite(String command, Path input) {
    String[] flags = FLAGS.toArray(String[]::new);
    Loops loops = new Loops(folder);
    return switch (command) {
      case "parallelize" -> loops.parallelize(Parallelizer.create(), input, flags);
      case "offload" -> loops.offload(Offloader.forTarget("cuda").minWork(0), input, flags);
      default -> {
        Lifted lifted = Lifts.CBLAS.flags(FLAGS).lift(input);
        lifted.source().write(folder.resolve("out.c"));
        yield Report.of(input, lifted);
      }
    };
  }

  @ParameterizedTest
  @CsvSource({"lift, lifted to", "parallelize, f: parallel", "offload, offloaded"})
  void whatTheChangeRestsOnCannotDiffer(String command, String verdict) {
    Fixtures.write(folder, "config.h", HEADER);
    Path input = Fixtures.write(folder, "in.c", PROGRAM);
    Path output = folder.resolve("out.c");
    assertThat(rewrite(command, input).text()).contains(verdict);
    assertThat(compiles(output, "-O2", "-DUNUSED", "-DN=100000", "-UVERSION", "-DVERSION=\"2\""))
        .isTrue();
    assertThat(output).content().contains("#if !(defined __LP64__)");
    for (String flag :
        List.of("-DLOUD", "-DAT(i)=x[0]", "-DWIDE=0", "-DSINGLE", "-DMODE=2", "-UNDEBUG")) {
      assertThat(compiles(input, flag)).as(flag).isTrue();
      assertThat(compiles(output, flag)).as(flag).isFalse();
    }
    // Lifted code keeps the name of a size.
    assertThat(compiles(output, "-DN=7")).isEqualTo(command.equals("lift"));
    Fixtures.write(folder, "config.h", HEADER.replace("(1 + 1)", "(1 - 1)"));
    assertThat(compiles(output)).isFalse();
  }

  @Test
  void aFileThatIsCalledIntoIsCheckedTooAndNoOtherIs() {
    String function =
        """
        #ifdef BACK
        #define STEP 1
        #else
        #define STEP 0
        #endif
        void %s(double *p) { p[0] = p[-STEP] + 1; }
        #undef STEP
        """;
    Path callee = Fixtures.write(folder, "callee.c", function.formatted("set"));
    Path other = Fixtures.write(folder, "other.c", function.formatted("idle"));
    Path caller =
        Fixtures.write(
            folder,
            "caller.c",
            "void set(double *);\n"
                + "void f(double *a) { for (int i = 1; i < 99999; i++) set(a + i); }");
    List<Parallelizer.Parallelized> all =
        Parallelizer.create().flags(FLAGS).parallelize(List.of(caller, callee, other));
    assertThat(Report.of(all.get(0)).text()).contains("f: parallel");
    Path checked = folder.resolve("checked.c");
    all.get(1).source().write(checked);
    assertThat(compiles(checked)).isTrue();
    assertThat(compiles(checked, "-DBACK")).isFalse();
    assertThat(compiles(checked, "-DBACK", "-fno-openmp")).isTrue();
    assertThat(all.get(2).source().text()).isEqualTo(Fixtures.read(other));
  }

  @Test
  void unusualMacrosPassTheirOwnChecks() {
    Path forced = Fixtures.write(folder, "forced.h", "#define EARLY 3\n");
    Path input =
        Fixtures.write(
            folder,
            "in.c",
            """
            #define NOTHING
            #define UPDATE(op) x[i] op##= 2
            #define GLUE(a, b) a##b
            #define ALL(...) (__VA_ARGS__)
            #define NONE() /* no
                             value */ 0
            #define OPEN ALL(
            #define LONG(x) ((x) + \\
                sizeof #x + sizeof "a  b") // why
            #define x x
            #define QUIET _Pragma("GCC diagnostic ignored \\"-Wunused\\"")
            #if defined __has_builtin && __has_builtin(__builtin_expect) && EARLY
            QUIET
            #endif
            void f(double *x, int ab) {
              for (int i = 0; i < 99999; i++) NOTHING UPDATE(+) + GLUE(a, b) + ALL(NONE() + EARLY + sizeof ACCENT);
              x[0] = OPEN LONG(1));
            }
            #undef EARLY
            """);
    Report run =
        new Loops(folder)
            .parallelize(Parallelizer.create(), input, "-include", "" + forced, "-DACCENT=(\"e\")");
    assertThat(run.text()).contains("f: parallel");
    assertThat(Fixtures.read(folder.resolve("out.c")))
        .contains("DXT_SAME((EARLY), (3))", "DXT_SAME((GLUE(1, 2))");
  }
}
