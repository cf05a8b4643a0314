package org.dxter;

import java.nio.file.Path;
import java.util.List;
import org.dxter.internal.c.lift.Lifting;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.codegen.files.Output;

/** A C file whose linear algebra has been lifted. It is immutable. */
public final class Lifted {
  private final Path input;
  private final Lifting.Outcome outcome;

  Lifted(Path input, Lifting.Outcome outcome) {
    this.input = input;
    this.outcome = outcome;
  }

  /** The file with its calls. */
  public CSource source() {
    return new CSource(new RewrittenSource(input, outcome.text()));
  }

  /** What became of each nest, in the order of the text. */
  public List<LoopNest> nests() {
    return outcome.nests().stream().map(LoopNest::of).toList();
  }

  /** The seed of each run of statements that is linear algebra, as a {@code .dxt} file holds it. */
  public List<String> seeds() {
    return List.copyOf(outcome.seeds());
  }

  /** Whether generated kernels must be compiled with the file, as for the target {@code blis}. */
  public boolean hasKernels() {
    return !outcome.companions().isEmpty();
  }

  /** Writes any such kernels and their runtime into a folder, which is created. */
  public void writeKernels(Path folder) {
    DxterException.run(() -> Output.writeAll(folder, outcome.companions()));
  }
}
