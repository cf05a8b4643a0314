package org.dxter;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;

/** Parallelizes or offloads C files, and runs them beside their originals. */
record Loops(Path folder) {
  static final Path SOURCES = Scratch.RESOURCES.resolve("parallel");
  static final Parallelizer ALL_THREADS = Parallelizer.create().minWork(0);
  static final Offloader ALL_OPENCL = Offloader.forTarget("opencl").minWork(0);

  /** Writes {@code out.c}. */
  Report parallelize(Parallelizer parallelizer, Path source, String... flags) {
    Parallelizer.Parallelized done =
        parallelizer.flags(Lists.asList("-I" + SOURCES, flags)).parallelize(List.of(source)).get(0);
    done.source().write(folder.resolve("out.c"));
    return Report.of(done);
  }

  /** Writes {@code out.c}, and for CUDA {@code out-kernels.cu}. */
  Report offload(Offloader offloader, Path source, String... flags) {
    Offloader.Offloaded done =
        offloader.flags(Lists.asList("-I" + SOURCES, flags)).offload(List.of(source)).get(0);
    done.source().write(folder.resolve("out.c"));
    done.kernels().ifPresent(kernels -> kernels.write(folder.resolve("out-kernels.cu")));
    return Report.of(done);
  }

  /** What a program prints, on three threads. */
  String output(Object source, String flags) {
    return Scratch.shell(
        folder,
        "$CC -fopenmp '-I%s' '%s' %s -lm -o program; OMP_NUM_THREADS=3 ./program 2>trace"
            .formatted(SOURCES, source, flags));
  }
}
