package org.dxter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files of a project are read and rewritten, and what other readers of a header see. */
class ProjectFilesTest {
  private static final String SCALE = "for (int i = 0; i < n; i++) x[i] *= 2;";
  private static final String FUNCTION = "void scale(int n, double *x) { " + SCALE + " }";

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.resolveSibling(""));
    return Files.writeString(file, text);
  }

  private CProject project() {
    return CProject.of(folder.resolve("p"));
  }

  private static List<CSource> threaded(CProject project) {
    return Loops.ALL_THREADS.parallelize(project).stream()
        .map(Parallelizer.Parallelized::source)
        .toList();
  }

  /** Parallelizes into the folder {@code out}, and gives the report. */
  private String parallelize(CProject project) {
    List<Parallelizer.Parallelized> files = Loops.ALL_THREADS.parallelize(project);
    project.write(
        folder.resolve("out"), files.stream().map(Parallelizer.Parallelized::source).toList());
    return files.stream()
        .flatMap(
            each -> Report.of(each).text().lines().map(line -> each.file().getFileName() + line))
        .collect(joining("\n"));
  }

  private long regions(String arguments) {
    return Scratch.shell(folder, "$CC -fopenmp -E " + arguments)
        .lines()
        .filter(each -> each.contains("omp for"))
        .count();
  }

  @Test
  void aFileThatWasNotReadGetsTheOriginalHeader() throws IOException {
    write("p/inner.h", "\ufeffstatic " + FUNCTION + " // no end");
    write("p/outer.h", "#pragma once\r\n#include \"inner.h\" /* and\r\n more */");
    write(
        "p/a.c", "#include \"outer.h\"\nvoid f(double *x) { scale(9, x); }\n#include \"outer.h\"");
    write("p/other.cpp", "#include \"outer.h\"\n");
    assertThat(parallelize(project())).isEqualTo("inner.h:1: in scale: parallel");
    assertThat(regions("out/a.c")).isEqualTo(1);
    Function<String, String> code =
        tree ->
            Scratch.shell(folder, "$CC -fopenmp -E -P -x c " + tree + "/other.cpp | tr -d ' \\n'");
    assertThat(code.apply("out")).isEqualTo(code.apply("p")).contains("scale");
  }

  @Test
  void aLoopMayGoOnInAnotherFileWhichMustThenBeTheRewrittenOne() throws IOException {
    write("p/lib/body.h", "x[i] *= 2;\n");
    write(
        "p/a.c",
        "void f(int n, double *x) {\nfor (int i = 0; i < n; i++)\n#include \"lib/body.h\"\n}\n");
    assertThat(parallelize(project())).isEqualTo("a.c:2: in f: parallel");
    assertThat(regions("out/a.c")).isEqualTo(1);
    assertThat(Scratch.shell(folder, "cp p/lib/body.h out/lib; ! $CC -c out/a.c 2>&1"))
        .contains("not the header that dxter wrote");
  }

  @Test
  void aFileThatIsBothCompiledAndIncludedKeepsItsProofsToItself() throws IOException {
    Path shift =
        write(
            "p/shift.c",
            """
            static void copy(double *x, double *y) { for (int i = 0; i < 99; i++) x[i] = y[i] + 1; }
            void far(void) { static double x[99], y[99]; copy(x, y); }
            """);
    Path test =
        write("p/test.c", "#include \"shift.c\"\nvoid near(double *x) { copy(x + 1, x); }\n");
    assertThat(parallelize(CProject.of(shift, test))).contains("copy: parallel [for " + shift);
    assertThat(regions("out/shift.c")).isEqualTo(1);
    assertThat(regions("out/test.c")).as("only its own, which tests for overlap").isEqualTo(1);
    assertThat(Scratch.shell(folder, "$CC -fopenmp -E out/test.c | grep -B2 'omp parallel if'"))
        .contains("&y[");
  }

  @Test
  void loopsThatCannotBeRewrittenSayWhy() throws IOException {
    write("far.h", "static " + FUNCTION.replace("scale", "far") + "\n");
    write("p/body.h", "\n" + SCALE + "\n");
    write("p/inline.h", "inline " + FUNCTION + "\n");
    write("p/self.h", "#ifndef AGAIN\n#define AGAIN\n#include \"self.h\"\n#endif\n" + SCALE + "\n");
    Path file =
        write(
            "p/a.c",
            """
            #include "../far.h"
            #include "inline.h"
            void f(int n, double *x) {
            #include "body.h"
            #include "self.h"
              far(n, x), scale(n, x);
            }
            """);
    assertThat(parallelize(project()))
        .contains(
            "far.h:1: in far: left: it is in far.h, outside the folder",
            "inline.h:1: in scale: left: scale is inline and not static",
            "self.h:5: in f: left: self.h includes itself",
            "body.h:2: in f: parallel");
    assertThat(parallelize(CProject.of(file).keepingHeaders()))
        .contains("body.h:2: in f: left: it is in body.h, and only one file is written");
    assertThat(Loops.ALL_THREADS.parallelize(List.of(folder.resolve("p")))).hasSize(1);
  }

  @Test
  void aSecondRunChangesNoFileThatTheFirstLeft() throws IOException {
    write("p/row.c", FUNCTION);
    write(
        "p/all.c",
        """
        void scale(int n, double *x);
        void all(int m, double *x) { int i = 0; while (i < m) { scale(9, x + 9 * i); i++; } }
        """);
    assertThat(parallelize(project())).contains("second version", "only called by parallel loops");
    CProject again = CProject.of(folder.resolve("out"));
    assertThat(again.patch(threaded(again))).isEmpty();
  }

  @Test
  void commentsGoIntoHeadersOnce() throws IOException {
    write("p/scale.h", "static void scale(int n, double *x) {\n  " + SCALE + "\n}\n");
    for (String name : List.of("a", "b")) {
      write(
          "p/" + name + ".c",
          "#include \"scale.h\"\nvoid g(void);\nvoid %s(int n, double *x) { scale(n, x); g(); }\n"
              .formatted(name));
    }
    assertThat(Idioms.standard().find(project()))
        .singleElement()
        .matches(each -> each.file().endsWith("scale.h") && each.line() == 2);
    List<Function<CProject, List<CSource>>> commands =
        List.of(
            Idioms.standard()::annotate,
            all ->
                Analyzer.create().analyze(all).stream().map(Analyzer.Analyzed::annotated).toList());
    for (Function<CProject, List<CSource>> each : commands) {
      List<CSource> sources = each.apply(project());
      assertThat(project().patch(sources)).contains("+++ b/scale.h").doesNotContain("#ifdef");
      sources.forEach(CSource::overwriteOriginal);
      assertThat(project().patch(each.apply(project()))).isEmpty();
    }
  }

  @Test
  void aPatchKeepsEveryByteAndAddsNewFiles() throws IOException {
    write("p/it's \"here\"/a.c", "\ufeff// caf\u00e9\r\n" + FUNCTION);
    Files.write(
        folder.resolve("p/a.c"),
        ("// caf\u00e9\n" + FUNCTION.replace("scale", "twice"))
            .getBytes(StandardCharsets.ISO_8859_1));
    List<CSource> sources =
        Offloader.forTarget("cuda").minWork(0).offload(project()).stream()
            .flatMap(each -> List.of(each.source(), each.kernels().orElseThrow()).stream())
            .toList();
    project().write(folder.resolve("out"), sources);
    project().writePatch(folder.resolve("patch"), sources);
    for (String apply : List.of("patch --binary -s -p1", "git apply --whitespace=nowarn")) {
      Scratch.shell(
          folder, "rm -rf q; cp -R p q; cd q; " + apply + " <../patch && diff -r . ../out");
    }
    assertThat(folder.resolve("out/a-kernels.cu")).exists();
    assertThatThrownBy(() -> project().writePatch(folder.resolve("p/a.c"), sources))
        .hasMessageContaining("is the input");
  }

  @Test
  void aCopyHasAllButTheBuildsAndNeverOverwritesTheOriginal() throws IOException {
    write("p/src/a.c", FUNCTION);
    write("p/src/src/a.c", "int n;");
    write("p/data/input.txt", "7");
    write("p/build/CMakeCache.txt", "");
    write("p/build/probe.c", "not C");
    write("p/.git/HEAD", "");
    Files.createSymbolicLink(folder.resolve("p/link"), folder.resolve("p/data"));
    Path within = folder.resolve("p/out");
    for (int run = 0; run < 2; run++) {
      CProject project = project().without(within);
      project.write(within, threaded(project));
    }
    assertThat(Scratch.shell(within, "find . ! -type d | sort; readlink link").lines())
        .containsExactly("./data/input.txt", "./link", "./src/a.c", "./src/src/a.c", "data");
    CProject sources = CProject.of(folder.resolve("p/src"));
    for (String place : List.of("p/src", "p")) {
      assertThatThrownBy(() -> sources.write(folder.resolve(place), threaded(sources)))
          .hasMessageContaining("is the input");
    }
    assertThat(folder.resolve("p/src/a.c")).hasContent(FUNCTION);
  }

  @Test
  void commandsAreReadInEitherFormAndNeverRun() throws IOException {
    write("p/a.c", "#include <my.h>\n_Static_assert(sizeof TEXT == 4, \"\");\n" + FUNCTION);
    write("p/b.c", "#include <my.h>\nint b = B;");
    write("p/my include/my.h", "");
    write("p/flags", "'-Imy include' -DB=1");
    Path database =
        write(
            "p/compile_commands.json",
            """
            \ufeff[{"directory": ".", "file": "a.c",\r
              "command": "absent cc -I my\\\\ include -DTEXT=\\"\\\\\\"a b\\\\\\"\\" -MD -MF a.d -o a.o -c a.c"},
             {"directory": ".", "file": "b.c", "arguments": ["absent", "@flags", "-c", "./b.c"]},
             {"directory": ".", "file": "c.cpp", "arguments": ["c++", "-c", "c.cpp"]}]
            """);
    assertThat(parallelize(CProject.of().compileCommands(database))).contains("scale: parallel");
    assertThat(folder.resolve("p")).isDirectoryNotContaining("glob:**.{d,o}");
    assertThatThrownBy(() -> threaded(CProject.of(write("p/d.c", "")).compileCommands(database)))
        .hasMessageContaining("d.c: is no C file of");
  }

  @Test
  void aFileWhoseCompilationsNoMacroTellsApartIsLeft() throws IOException {
    write(
        "p/a.c",
        "#include <d.h>\nvoid f(double *x) { for (int i = 1; i < 99; i++) x[i] = x[i - D]; }");
    write("p/0/d.h", "#define D 0");
    write("p/1/d.h", "#define D 1");
    String entry = "{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc -I%d a.c\"}";
    Path database =
        write("p/db.json", "[%s, %s]".formatted(entry.formatted(0), entry.formatted(1)));
    assertThat(parallelize(CProject.of().compileCommands(database)))
        .startsWith("a.c:2: in f: left: a.c is compiled into different code, and no macro tells");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                                                   | is no JSON list",
        "[{\"file\": \"a.c\"                                  | db.json:1: is not JSON",
        "[] []                                                | db.json:1: more follows",
        "[{\"file\": \"a.c\"}]                                | db.json:1: this entry needs a"
            + " string \"directory\"",
        "[{\"directory\": \".\", \"file\": \"a.c\"}]          | needs a string \"command\"",
        "[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc \\\"\"}] | a quote",
        "[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc\"}]     | a.c: no such file",
        "[{\"directory\": \"gone\", \"file\": \"a.c\", \"command\": \"cc\"}]  | gone: no such"
            + " folder",
        "[]                                                   | compiles no C file"
      })
  void aBadDatabaseIsRefused(String text, String message) throws IOException {
    Path database = write("db.json", text);
    assertThatThrownBy(() -> threaded(CProject.of().compileCommands(database)))
        .isInstanceOf(DxterException.class)
        .hasMessageContaining(message);
  }
}
