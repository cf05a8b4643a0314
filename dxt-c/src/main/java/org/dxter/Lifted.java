package org.dxter;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.codegen.files.Output;

/** A C file or a header whose linear algebra has been lifted. It is immutable. */
public final class Lifted {
  private final RewrittenSource source;
  private final List<LoopNest> nests;
  private final List<String> seeds;
  private final Map<String, String> kernels;

  Lifted(
      RewrittenSource source,
      List<LoopNest> nests,
      List<String> seeds,
      Map<String, String> kernels) {
    this.source = source;
    this.nests = List.copyOf(nests);
    this.seeds = List.copyOf(seeds);
    this.kernels = kernels;
  }

  /** The original. */
  public Path file() {
    return source.input();
  }

  /** The file with its calls. */
  public CSource source() {
    return new CSource(source);
  }

  /** What became of each nest, in the order of the text. */
  public List<LoopNest> nests() {
    return nests;
  }

  /**
   * The seed of each run of statements that is linear algebra, as a {@code .dxt} file holds it. The
   * seeds and kernels of a header are with the files that include it.
   */
  public List<String> seeds() {
    return seeds;
  }

  /** Whether generated kernels must be compiled with the file, as for the target {@code blis}. */
  public boolean hasKernels() {
    return !kernels.isEmpty();
  }

  /** Any such kernels and their runtime, as new files in a folder of the project. */
  public List<CSource> kernels(Path folder) {
    return kernels.entrySet().stream()
        .map(each -> source.companion(folder.resolve(each.getKey()), Unit.bytes(each.getValue())))
        .map(CSource::new)
        .toList();
  }

  /** Writes them into a folder, which is created. */
  public void writeKernels(Path folder) {
    DxterException.run(() -> Output.writeAll(folder, kernels));
  }
}
