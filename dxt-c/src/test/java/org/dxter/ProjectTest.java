package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A CMake project goes through the commands whole, and is then built by its own description. */
class ProjectTest {
  @TempDir static Path folder;
  private static CProject project;
  private static String expected;

  /** Builds a tree in its own folder {@code build}, and gives what its program prints. */
  private static String output(String tree, String flags, String libraries) {
    return Scratch.shell(
        folder.resolve(tree),
        """
        CC=cc cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_C_FLAGS='%s' \
          -DCMAKE_C_STANDARD_LIBRARIES='%s' >/dev/null && cmake --build build -j2 >/dev/null &&
        OMP_NUM_THREADS=3 build/sample
        """
            .formatted(flags, libraries));
  }

  private static CProject of(String tree) {
    return CProject.of().compileCommands(folder.resolve(tree).resolve("build"));
  }

  @BeforeAll
  static void buildTheOriginal() {
    Scratch.shell(
        folder, "cp -R '%s' 'the original'".formatted(Scratch.RESOURCES.resolve("project")));
    expected = output("the original", "", "");
    project = of("the original");
  }

  private static List<CSource> sources(List<Parallelizer.Parallelized> files) {
    return files.stream().map(Parallelizer.Parallelized::source).toList();
  }

  @Test
  void parallelizedItComputesTheSameAndStaysAsItIs() {
    List<Parallelizer.Parallelized> files = Parallelizer.create().parallelize(project);
    Stream<String> parallel =
        files.stream()
            .flatMap(each -> each.loops().stream())
            .filter(LoopVerdict::changed)
            .map(each -> project.root().relativize(Path.of(each.file())) + " " + each.function());
    assertThat(parallel)
        .containsExactlyInAnyOrder(
            "heat/step.c heat_step",
            "waves/scale.inc waves_step",
            "blas/product.c product_float",
            "blas/product.c product_double",
            "include/vectors.h smooth",
            "include/fill.h fill_float",
            "include/fill.h fill_double");
    assertThat(files.stream().flatMap(each -> each.loops().stream()).map(LoopVerdict::detail))
        .anyMatch(each -> each.matches("\\[for .*heat/step.c]"))
        .anyMatch(each -> each.matches(".* later iteration.* \\[for .*waves/step.c]"));

    project.write(folder.resolve("threaded"), sources(files));
    assertThat(folder.resolve("threaded/build")).doesNotExist();
    assertThat(output("threaded", "-fopenmp", "")).isEqualTo(expected).contains("sample 29");
    // Each object has the parallel regions that were proved for it, and no other.
    assertThat(
            Scratch.shell(
                folder.resolve("threaded/build"),
                "nm libheat.a libwaves.a sample | sed -n 's/.* \\(.*\\)\\._omp_fn.*/\\1/p'"))
        .startsWith("heat_step\nsmooth\nwaves_step\n")
        .contains("fill_float", "fill_double", "product_float", "product_double");

    CProject again = of("threaded");
    assertThat(again.patch(sources(Parallelizer.create().parallelize(again)))).isEmpty();

    Fixtures.write(folder, "threads.patch", project.patch(sources(files)));
    for (String apply : List.of("patch -s -p1", "git apply")) {
      Scratch.shell(
          folder,
          """
          rm -rf patched && cp -R '%s' patched && cd patched && %s <../threads.patch &&
          diff -r -x build . ../threaded
          """
              .formatted(Scratch.RESOURCES.resolve("project"), apply));
    }
  }

  @Test
  void liftedItComputesTheSameAndStaysAsItIs() {
    Scratch.requireLibrary("cblas.h", "openblas", "libopenblas-dev");
    List<Lifted> files = Lifts.CBLAS.lift(project);
    assertThat(files.stream().flatMap(each -> each.nests().stream()).map(LoopNest::detail))
        .anyMatch(each -> each.startsWith("cblas_sgemm"))
        .anyMatch(each -> each.startsWith("cblas_dgemm"))
        .contains("cblas_dscal");
    project.write(folder.resolve("lifted"), files.stream().map(Lifted::source).toList());
    assertThat(output("lifted", "", "-lopenblas -lm")).isEqualTo(expected);
    CProject again = of("lifted");
    assertThat(again.patch(Lifts.CBLAS.lift(again).stream().map(Lifted::source).toList()))
        .isEmpty();
  }

  @Test
  void offloadedItComputesTheSameAndStaysAsItIs() {
    OffloadTest.requireOpenCl();
    List<Offloader.Offloaded> files = Loops.ALL_OPENCL.offload(project);
    assertThat(files)
        .filteredOn(each -> each.loops().stream().anyMatch(LoopVerdict::changed))
        .extracting(each -> "" + each.file().getFileName())
        .contains("step.c", "product.c", "scale.inc", "fill.h", "vectors.h");
    project.write(
        folder.resolve("device"), files.stream().map(Offloader.Offloaded::source).toList());
    assertThat(output("device", "", "-lOpenCL -lm")).isEqualTo(expected);
    CProject again = of("device");
    assertThat(
            again.patch(
                Loops.ALL_OPENCL.offload(again).stream().map(Offloader.Offloaded::source).toList()))
        .isEmpty();
  }
}
