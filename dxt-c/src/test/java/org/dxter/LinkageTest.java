package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the linker may bind to other code or data than the text suggests. */
class LinkageTest {
  @TempDir Path folder;

  @Test
  void weakDefinitionsAndOtherNamesAreNotTrusted() {
    Path source =
        Fixtures.write(
            folder,
            "names.c",
            """
            #define WEAK __attribute__((__weak__))
            double x[999], y[999];
            static double z[999];
            extern double twin[999] __attribute__((alias("z")));
            extern double label[999] __asm__("other");
            WEAK double hook(int i) { return i; }
            double declared(int) WEAK;
            double declared(int i) { return i; }
            #pragma weak marked
            double marked(int i) { return i; }
            double plain(int i) { return i; }
            static void known(double *p, double *q) { for (int i = 0; i < 99; i++) p[i] = q[i]; } // =>
            static void one(double *p, double *q) { for (int i = 0; i < 99; i++) p[i] = q[(int)x[i]]; } // left: overlap
            static void two(double *p, double *q) { for (int i = 0; i < 99; i++) p[i] = q[(int)x[i]]; } // left: overlap
            static void end(double *p) { for (int i = 0; i < 99; i++) p[i] = y[(int)x[i]]; } // left: overlap
            void uno(double *, double *) __attribute__((alias("one")));
            #pragma weak dos = two
            void f(void) {
              for (int i = 0; i < 999; i++) x[i] = plain(i); // =>
              for (int i = 0; i < 999; i++) x[i] = hook(i); // left: linker
              for (int i = 0; i < 999; i++) x[i] = declared(i); // left: linker
              for (int i = 0; i < 999; i++) x[i] = marked(i); // left: linker
              for (int i = 0; i < 999; i++) z[i] = i; // left: attribute
              for (int i = 0; i < 999; i++) x[i] = label[i]; // left: attribute
              known(x, y), one(x, y), two(x, y), end(x);
              double last __attribute__((cleanup(end))) = 0;
            }
            """);
    new Loops(folder).parallelize(Loops.ALL_THREADS, source).requireAsCommented();
    new Loops(folder).offload(Loops.ALL_OPENCL, source).requireAsCommented();
  }

  @Test
  void aStrongDefinitionAmongTheFilesIsTheOneThatCounts() {
    Path weak =
        Fixtures.write(
            folder,
            "weak.c",
            """
            __attribute__((weak)) double hook(int i) { return i; }
            void f(double *x) { for (int i = 0; i < 99999; i++) x[i] = hook(i); }
            """);
    Path strong =
        Fixtures.write(folder, "strong.c", "static int n;\ndouble hook(int i) { return n++; }");
    assertThat(Report.of(Parallelizer.create().parallelize(List.of(weak, strong)).get(0)).text())
        .contains("left: line 2 writes n");
  }
}
