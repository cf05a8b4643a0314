package org.dxter;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.numeric.Verification;

/** An implementation that a finished search found for a seed. It is immutable. */
public final class Implementation {
  private final Generated generated;
  private final Supplier<String> code;

  Implementation(Generated generated) {
    this.generated = generated;
    this.code = Suppliers.memoize(() -> generated.target().print(generated.checked()));
  }

  /** The name of the seed. */
  public String name() {
    return generated.seed().name();
  }

  /**
   * The source file: C++ for {@code elemental}, and otherwise C. If the winner uses added rules,
   * they are checked first and the winner is verified.
   *
   * @throws DxterException if one of those fails
   */
  public String code() {
    return DxterException.guard(code);
  }

  /**
   * A header for C and C++ that declares the function, and says which operands it writes.
   *
   * @throws DxterException for {@code elemental}, whose code is itself a header
   */
  public String header() {
    return DxterException.guard(() -> generated.target().header(generated));
  }

  /** The predicted time at the sizes that were searched for, in units of one real flop. */
  public double cost() {
    return generated.result().best().cost();
  }

  /** The predicted time in seconds, if the search had a {@linkplain Dxter#machine profile}. */
  public Optional<Double> seconds() {
    return generated.seconds();
  }

  /** The operations that the seed's formulas are mapped to, in order. */
  public List<MappedOperation> mapping() {
    return generated.mapping().lines().stream()
        .map(
            line ->
                new MappedOperation(line.depth(), line.operation(), line.formula(), line.flops()))
        .toList();
  }

  /** The flops of those operations on real data, at the sizes that were searched for. */
  public double flops() {
    return generated.mapping().flops();
  }

  /** What an identity that is not {@linkplain Dxter#allow allowed} would save, if that is much. */
  public Optional<String> advice() {
    return DxterException.guard(generated::advice);
  }

  /** The steps of the code in their order, with what each costs. */
  public List<StepCost> costs() {
    return DxterException.guard(() -> Accounts.of(generated));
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
    String text = code();
    DxterException.run(() -> Output.write(file, text));
  }

  /** Writes the {@linkplain #header header} to a file, whole or not at all. */
  public void writeHeader(Path file) {
    String text = header();
    DxterException.run(() -> Output.write(file, text));
  }

  /** Writes the runtime that the code compiles against into a folder, which is created. */
  public void writeRuntime(Path folder) {
    DxterException.run(() -> Output.writeAll(folder, generated.target().runtime(generated)));
  }

  /**
   * Checks the added rules that the implementation uses, and runs it on a simulated machine against
   * the seed's plain definition.
   */
  public Verdict verify() {
    // What cannot be printed must not pass.
    DxterException.run(() -> generated.target().print(generated));
    Verification found = DxterException.guard(generated::verify);
    List<String> added = generated.additions().primitives(generated.result().best().graph());
    String unrun =
        Verdict.codeNotRun(added).filter(note -> found.passed()).map("; "::concat).orElse("");
    return new Verdict("JVM", found.passed(), found.detail() + unrun);
  }

  /**
   * Compiles the code and runs it on real threads or MPI ranks against the system's LAPACK or, for
   * a seed that no library computes, against the JVM's results.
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
    return verifyTogether(implementations, installation, System.getenv());
  }

  static Map<String, List<Verdict>> verifyTogether(
      List<Implementation> implementations, String installation, Map<String, String> environment) {
    List<Generated> all = implementations.stream().map(each -> each.generated).toList();
    if (all.stream().map(each -> each.target().name()).distinct().count() != 1
        || implementations.stream().map(Implementation::name).distinct().count() != all.size()) {
      throw new DxterException(new Diagnostic("verify different seeds of one target together"));
    }
    Optional<String> flags = Optional.of(installation).filter(text -> !text.isBlank());
    return DxterException.guard(
        () -> {
          try (Toolchain toolchain = new Toolchain(environment)) {
            all.forEach(each -> Driver.record(each, toolchain));
            return Multimaps.asMap(
                ImmutableListMultimap.copyOf(
                    Multimaps.transformValues(
                        all.get(0).target().nativeChecks().verifyNative(all, flags, toolchain),
                        Verdict::of)));
          }
        });
  }
}
