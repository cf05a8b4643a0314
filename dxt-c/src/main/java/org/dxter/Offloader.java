package org.dxter;

import com.google.common.base.Ascii;
import com.google.common.base.Functions;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.offload.Dialect;
import org.dxter.internal.c.offload.Offloading;
import org.dxter.internal.c.parallel.Draft;
import org.dxter.internal.c.parallel.Profitability;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.project.Findings;
import org.dxter.internal.c.project.Rewrite;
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
   * What became of one file or header.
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

  /** Leaves the nests whose results could differ in their last bits, as sums and {@code exp} do. */
  public Offloader exact() {
    return new Offloader(
        new Offloading.Options(options.dialect(), options.leastWork(), options.deviceBytes(), true),
        flags);
  }

  /** Reads some files and folders of a program, and changes no header. Nothing is written. */
  public List<Offloaded> offload(List<Path> files) {
    return Analyses.ofFiles(files, this::offload, Offloaded::source);
  }

  /** Gives a result for each file, and then for each header that holds code of one. */
  public List<Offloaded> offload(CProject project) {
    boolean variants = options.dialect() != Dialect.CUDA;
    return Analyses.run(
        () -> offload(CProgram.of(project.compilations(flags, Set.of("offload"), variants))));
  }

  private List<Offloaded> offload(CProgram program) {
    Map<Unit, Draft> drafts = Maps.toMap(program.units(), Draft::new);
    Function<Unit, Draft> draft = Functions.forMap(drafts);
    Function<Unit, Offloading> done;
    try (Analysis analysis = new Analysis(program)) {
      done = Functions.forMap(Offloading.run(analysis, options, drafts));
    }
    Draft.requireConfiguration(program, drafts.values(), Optional.empty());
    Function<Boolean, Rewrite> rewritten =
        whole ->
            Rewrite.ofCode(
                program.units().stream()
                    .map(
                        unit ->
                            draft
                                .apply(unit)
                                .finish("offload", done.apply(unit).declarations(whole)))
                    .toList());
    // The device's headers need not be installed here.
    rewritten.apply(false).check();
    Rewrite rewrite = rewritten.apply(true);
    Findings loops = new Findings(rewrite, program.units(), draft.andThen(Draft::reports));
    return rewrite.sources().stream()
        .map(
            each ->
                new Offloaded(
                    each.input(),
                    new CSource(each),
                    rewrite.units(each).stream()
                        .flatMap(unit -> done.apply(unit).companion().stream())
                        .findFirst()
                        .map(text -> new CSource(each.companion(kernelsOf(each.input()), text))),
                    LoopVerdict.of(each.input(), loops.of(each))))
        .toList();
  }

  /** Where the CUDA kernels of a C file go: {@code heat-kernels.cu} beside {@code heat.c}. */
  public static Path kernelsOf(Path file) {
    return file.resolveSibling(("" + file.getFileName()).replaceFirst("(\\.c)?$", "-kernels.cu"));
  }
}
