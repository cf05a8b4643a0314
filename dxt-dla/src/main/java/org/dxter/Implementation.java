package org.dxter;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.generate.Output;
import org.dxter.internal.dla.generate.Workshop;
import org.dxter.internal.dla.numeric.Verifier;

/** The cheapest implementation that a finished search found for a seed. */
public final class Implementation {
  private final Generated generated;

  Implementation(Generated generated) {
    this.generated = generated;
  }

  /** The name of the seed. */
  public String name() {
    return generated.seed().name();
  }

  /** The source file: C++ for {@code elemental}, C for {@code blis}. */
  public String code() {
    return DxterException.guard(() -> generated.target().print(generated));
  }

  /** The predicted time at the sizes that were searched for, in units of one real flop. */
  public double cost() {
    return generated.result().best().cost();
  }

  /** The rules that turn the seed into this code. */
  public List<Step> derivation() {
    return generated.result().best().derivation().stream()
        .map(line -> new Step(line.depth(), line.rule(), line.detail()))
        .toList();
  }

  /** How many distinct graphs the search saw. */
  public long graphsSearched() {
    return generated.result().graphs();
  }

  /** Writes the code to a file, whole or not at all. */
  public void writeCode(Path file) {
    String code = code();
    write(() -> Output.write(file, code));
  }

  /** Writes the runtime that the code compiles against into a folder, which is created. */
  public void writeRuntime(Path folder) {
    write(() -> Output.writeAll(folder, generated.target().runtime()));
  }

  private static void write(Runnable action) {
    DxterException.guard(
        () -> {
          action.run();
          return action;
        });
  }

  /** Runs the implementation on a simulated machine against the seed's plain definition. */
  public Verdict verify() {
    Optional<String> failure =
        new Verifier(generated.knowledge().vocabulary(), generated.target().simulator())
            .verify(generated.seed(), generated.best().graph());
    return new Verdict("JVM", failure.isEmpty(), failure.orElse(Verifier.TRIALS + " cases"));
  }

  /**
   * Compiles the code and runs it on real threads or MPI ranks against the system's LAPACK.
   *
   * @throws MissingToolException if a compiler or library is not installed
   */
  public List<Verdict> verifyNative() {
    return DxterException.guard(
        () -> {
          try (Workshop workshop = new Workshop(System.getenv())) {
            return generated.target().verifyNative(generated, workshop);
          }
        });
  }
}
