package org.dxter.internal.c.tree;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dxter.internal.c.source.CCompiler;
import org.dxter.internal.c.source.Compilation;
import org.dxter.internal.c.source.Linkage;
import org.dxter.internal.c.source.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Asking about each nest of a function takes work that is linear in their number. */
class LivenessTest {
  @TempDir Path folder;

  /** The bytes that are allocated stand for the work, since they do not depend on the load. */
  private long work(int nests) throws IOException {
    String nest = "for (i = 0; i < n; i++) x[i] += 1;\n";
    Path file =
        Files.writeString(
            folder.resolve("nests.c"),
            "int f(int i, int n, double *x) {\n" + nest.repeat(nests) + "return i;\n}\n");
    Procedure function =
        new Parser(Compilation.of(file, new CCompiler(List.of())))
            .read(new Linkage())
            .procedures()
            .get(0);
    List<Stmt> loops = function.body().children().subList(0, nests);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(loops)
        .filteredOn(loop -> function.isLiveAfter(loop, function.parameters().get(0)))
        .containsExactly(loops.get(nests - 1));
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  @Test
  void eachNestLooksOnlyAtItsNeighbours() throws IOException {
    long few = work(100);
    assertThat(work(800)).isLessThan(12 * few);
  }
}
