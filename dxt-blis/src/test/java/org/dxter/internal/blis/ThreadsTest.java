package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The threads and the workspace of the {@code blis} runtime, on a made-up machine of 7 CPUs. */
class ThreadsTest {
  @TempDir static Path build;
  @TempDir Path folder;

  @BeforeAll
  static void compile() {
    Output.writeAll(
        build, Blis.runtime(new Loader(new Blis(), Settings.DEFAULT).load(List.of()), List.of()));
    Output.writeAll(build, Bundle.files("programs", "threads.c"));
    Fixtures.write(
        build,
        "module.c",
        """
        int within(int (*limit)(void)) {
          int count = 0;
        #pragma omp parallel num_threads(2) reduction(max : count)
          count = limit();
          return count;
        }
        """);
    Fixtures.write(
        build,
        "late.c",
        """
        #include <dlfcn.h>
        #include <stdio.h>
        int dxt_thread_limit(void);
        int main(void) {
          const int before = dxt_thread_limit();
          int (*within)(int (*)(void)) = dlsym(dlopen("module.so", RTLD_NOW), "within");
          printf("%d %d", before, within(dxt_thread_limit));
        }
        """);
    // The real OpenBLAS has one kind of threads, and counts the real CPUs.
    Fixtures.write(
        build,
        "blas.c",
        """
        static int count;
        void openblas_set_num_threads(int threads) { count = threads; }
        int openblas_get_num_threads(void) { return count; }
        int openblas_get_parallel(void) { return THREADED; }
        """);
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Tools.orSkip(() -> toolchain.run(Toolchain.Tool.CC, List.of("--version"), Map.of()));
    }
    shell(
        build,
        """
        cc -shared -fPIC -DTHREADED=1 blas.c -o libopenblas.so
        cc -shared -fPIC -DTHREADED=0 blas.c -o libserialblas.so
        cc -shared -fPIC -fopenmp module.c -o module.so
        cc late.c dxt_{host,limits,places,quota}.c -ldl -pthread -o late
        cc -O1 -frounding-math -fopenmp threads.c dxt_{host,limits,places,pool,quota,room,run,team}.c \
          -Wl,--wrap=fopen,--wrap=sched_getaffinity -lm -ldl -o threads
        """);
  }

  private static String shell(Path place, String script) {
    Map<String, String> paths =
        Map.of("PATH", build + ":" + System.getenv("PATH"), "LD_LIBRARY_PATH", "" + build);
    return Tools.shell(
            place, paths, "unset ${!OMP_*} {DXT,OPENBLAS,BLIS,MKL}_NUM_THREADS; " + script)
        .output();
  }

  @ParameterizedTest
  @ValueSource(strings = {"modes", "flags", "signals"})
  void workersActAsTheCallerWould(String check) {
    assertThat(shell(folder, "threads " + check)).isEqualTo("passed\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shrinks", "turns", "stacks", "frees"})
  void callsMakeDoWithTheMemoryThereIs(String check) {
    assertThat(shell(folder, "ulimit -Ss 8192; threads " + check)).isEqualTo("passed\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          threads count                                                        | 7
          OMP_NUM_THREADS=9 threads count                                      | 9
          OMP_THREAD_LIMIT=4 threads count                                     | 4
          OPENBLAS_NUM_THREADS=2 threads count                                 | 2
          BLIS_NUM_THREADS=3 threads count                                     | 3
          MKL_NUM_THREADS=4 OMP_NUM_THREADS=5 threads count                    | 4
          MKL_NUM_THREADS=0 BLIS_NUM_THREADS=many threads count                | 7
          threads omp=1 count omp=5 count                                      | 1 5
          threads region count                                                 | 1 7
          threads count libopenblas.so=2 count libopenblas.so=6 count          | 7 2 6
          threads libserialblas.so=1 count libopenblas.so=3 child              | 7 3
          LD_PRELOAD=libopenblas.so threads libopenblas.so=2 count             | 2
          DXT_NUM_THREADS=8 MKL_NUM_THREADS=1 threads omp=1 count dxt=2 region | 8 2
          """)
  void theLeastLimitHolds(String command, String counts) {
    assertThat(shell(folder, command)).isEqualTo(counts + " passed\n");
  }

  @Test
  void openMpCountsThoughItIsLoadedLater() {
    assertThat(shell(folder, "OMP_NUM_THREADS=9 OMP_THREAD_LIMIT=2 late")).isEqualTo("2 1");
  }

  /** The mount point has a blank in its name, which the table of mounts escapes. */
  private void mount(String root, String type, String groups) throws IOException {
    String point = (folder + "/c groups").replace("\\", "\\134").replace(" ", "\\040");
    Files.writeString(
        folder.resolve("mountinfo"),
        """
        20 1 8:1 / / rw - ext4 /dev/sda1 rw
        30 20 0:30 %s %s rw,nosuid shared:9 - %s
        """
            .formatted(root, point, type));
    Files.writeString(folder.resolve("cgroup"), groups);
  }

  private void write(String name, String text) throws IOException {
    Path file = folder.resolve("c groups").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text + "\n");
  }

  @ParameterizedTest
  @CsvSource({
    "max, max, max, 7",
    "max, max, 150000, 2",
    "max, 300000, 500000, 3",
    "1000, max, max, 1",
    "max, max, 2000000, 7"
  })
  void quotasOfVersion2Hold(String top, String parent, String own, int count) throws IOException {
    mount("/", "cgroup2 cgroup2 rw", "0::/jobs/a:b\n");
    write("cpu.max", top + " 100000");
    write("jobs/cpu.max", parent + " 100000");
    write("jobs/a:b/cpu.max", own + " 100000");
    write("jobs/other/cpu.max", "1000 100000");
    assertThat(shell(folder, "threads count")).isEqualTo(count + " passed\n");
  }

  @ParameterizedTest
  @CsvSource({
    "/, 'cpu,cpuacct', /job, 3",
    "/docker/7, cpu, /docker/7/job, 3",
    "/docker/7, cpu, /docker/7, 4",
    "/docker/7, cpu, /docker/77, 7",
    "/, cpuset, /job, 7"
  })
  void quotasOfVersion1Hold(String root, String controllers, String group, int count)
      throws IOException {
    mount(root, "cgroup cgroup rw," + controllers, "4:" + controllers + ":" + group + "\n0::/\n");
    write("cpu.cfs_quota_us", "400000");
    write("cpu.cfs_period_us", "100000");
    write("job/cpu.cfs_quota_us", "150000");
    write("job/cpu.cfs_period_us", "50000");
    assertThat(shell(folder, "threads count")).isEqualTo(count + " passed\n");
  }

  @Test
  void anUnlimitedGroupOfVersion1IsNoLimit() throws IOException {
    mount("/", "cgroup cgroup rw,cpu", "1:cpu:/\n");
    write("cpu.cfs_quota_us", "-1");
    write("cpu.cfs_period_us", "100000");
    assertThat(shell(folder, "threads count")).isEqualTo("7 passed\n");
  }
}
