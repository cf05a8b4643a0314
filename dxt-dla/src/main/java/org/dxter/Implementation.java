package org.dxter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.generate.Output;
import org.dxter.internal.dla.generate.Workshop;
import org.dxter.internal.dla.numeric.Verifier;

/** An implementation that a finished search found for a seed. It is immutable. */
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

  /** The predicted time in seconds, if the search had a {@linkplain Dxter#machine profile}. */
  public Optional<Double> seconds() {
    return generated.seconds();
  }

  /** The rules that turn the seed into this code. */
  public List<Step> derivation() {
    return generated.result().best().derivation().stream()
        .map(line -> new Step(line.depth(), line.rule(), line.detail()))
        .toList();
  }

  /**
   * How many distinct graphs the search saw: none if the code came from a saved space or a profile.
   */
  public long graphsSearched() {
    return generated.result().graphs();
  }

  /** Writes the code to a file, whole or not at all. */
  public void writeCode(Path file) {
    String code = code();
    DxterException.run(() -> Output.write(file, code));
  }

  /** Writes the runtime that the code compiles against into a folder, which is created. */
  public void writeRuntime(Path folder) {
    DxterException.run(() -> Output.writeAll(folder, generated.target().runtime()));
  }

  /** Runs the implementation on a simulated machine against the seed's plain definition. */
  public Verdict verify() {
    // What cannot be printed must not pass.
    code();
    Optional<String> failure = generated.verify();
    return new Verdict("JVM", failure.isEmpty(), failure.orElse(Verifier.TRIALS + " cases"));
  }

  /**
   * Compiles the code and runs it on real threads or MPI ranks against the system's LAPACK.
   *
   * @throws MissingToolException if a compiler or library is not installed
   */
  public List<Verdict> verifyNative() {
    return requireNonNull(verifyTogether(List.of(this), "").get(name()));
  }

  /**
   * Does what {@link #verifyNative()} does for several seeds of one target. They share one build
   * and one launch on each grid, and each gets fewer cases.
   *
   * @param installation the compiler and linker flags of an installed Elemental to build on, or
   *     nothing for dxter's runtime
   * @return the verdicts by seed
   */
  public static Map<String, List<Verdict>> verifyTogether(
      List<Implementation> implementations, String installation) {
    List<Generated> all = implementations.stream().map(each -> each.generated).toList();
    if (all.stream().map(each -> each.target().name()).distinct().count() != 1
        || implementations.stream().map(Implementation::name).distinct().count() != all.size()) {
      throw new DxterException(new Refusal("verify different seeds of one target together"));
    }
    Optional<String> flags = Optional.of(installation).filter(text -> !text.isBlank());
    return DxterException.guard(
        () -> {
          try (Workshop workshop = new Workshop(System.getenv())) {
            return Multimaps.asMap(
                ImmutableListMultimap.copyOf(
                    all.get(0).target().verifyNative(all, flags, workshop)));
          }
        });
  }
}
