package org.dxter;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Preconditions;
import org.dxter.internal.c.offload.Dialect;
import org.dxter.internal.c.offload.Offloading;
import org.dxter.internal.c.parallel.Draft;
import org.dxter.internal.c.parallel.Profitability;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.source.CCompiler;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Moves the parallel loop nests of a C program to a GPU, as CUDA or OpenCL kernels.
 *
 * <p>An {@code Offloader} is immutable, and threads may share it. Bad input throws {@link
 * DxterException}, and a missing C compiler {@link MissingToolException}.
 */
public final class Offloader {
  private static final long LEAST_WORK = 200_000;
  private static final List<String> TARGETS = List.of("cuda", "opencl");

  private final Offloading.Options options;
  private final List<String> flags;

  /**
   * What became of one file.
   *
   * @param kernels for {@code cuda}, a {@code .cu} file that must be linked with it
   * @param loops in the order of the text
   */
  public record Offloaded(
      Path file, CSource source, Optional<CSource> kernels, List<LoopVerdict> loops) {}

  private Offloader(Offloading.Options options, List<String> flags) {
    this.options = options;
    this.flags = List.copyOf(flags);
  }

  /** An offloader for {@code cuda} or {@code opencl}. */
  public static Offloader forTarget(String name) {
    if (!TARGETS.contains(Ascii.toLowerCase(name))) {
      throw new DxterException(Diagnostic.unknown("target", name, TARGETS));
    }
    return new Offloader(
        new Offloading.Options(
            Dialect.valueOf(Ascii.toUpperCase(name)), LEAST_WORK, OptionalLong.empty(), false),
        List.of());
  }

  /** Sets the compiler's flags, such as {@code -D} and {@code -I}. */
  public Offloader flags(List<String> compilerFlags) {
    return new Offloader(options, compilerFlags);
  }

  /** Sets the operations that a launch must have. At 0, every nest is taken that can be. */
  public Offloader minWork(long operations) {
    return new Offloader(
        new Offloading.Options(
            options.dialect(),
            DxterException.guard(() -> Profitability.requireWork(operations)),
            options.deviceBytes(),
            options.exact()),
        flags);
  }

  /** Limits the memory that is used on the device. Otherwise the program asks the device. */
  public Offloader deviceMemory(long bytes) {
    if (bytes <= 0) {
      throw new DxterException(new Diagnostic("the device's memory must be positive"));
    }
    return new Offloader(
        new Offloading.Options(
            options.dialect(), options.leastWork(), OptionalLong.of(bytes), options.exact()),
        flags);
  }

  /** Leaves the nests whose results could differ in their last bits, as those of {@code exp} do. */
  public Offloader exact() {
    return new Offloader(
        new Offloading.Options(options.dialect(), options.leastWork(), options.deviceBytes(), true),
        flags);
  }

  /** Reads the files of a program, or some of them. Nothing is written. */
  public List<Offloaded> offload(List<Path> files) {
    return Analyses.run(
        () -> {
          CCompiler compiler = new CCompiler(flags);
          CProgram program = CProgram.of(files, compiler);
          try (Analysis analysis = new Analysis(program)) {
            Preconditions preconditions = new Preconditions(analysis, program::hasKnownCallers);
            Map<Draft, Offloading> done = new LinkedHashMap<>();
            for (Unit unit : program.units()) {
              Draft draft = new Draft(unit);
              done.put(draft, new Offloading(analysis, preconditions, options, unit, draft));
            }
            Draft.requireConfiguration(program, done.keySet(), Optional.empty());
            return done.entrySet().stream()
                .map(each -> finish(each.getKey(), each.getValue(), compiler))
                .toList();
          }
        });
  }

  private static Offloaded finish(Draft draft, Offloading done, CCompiler compiler) {
    if (!done.declarations(false).isEmpty() && !compiler.takesC99()) {
      throw new Diagnostic("offloaded code needs C99 or later; give a flag such as -std=gnu99");
    }
    RewrittenSource result =
        draft.finish("offload", done.declarations(true), done.declarations(false), compiler);
    return new Offloaded(
        result.input(),
        new CSource(result),
        done.companion().map(text -> new CSource(new RewrittenSource(result.input(), text))),
        LoopVerdict.of(result.input(), draft.reports()));
  }
}
