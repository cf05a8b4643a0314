package org.dxter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.lift.Lifting;
import org.dxter.internal.c.parallel.Draft;
import org.dxter.internal.c.parallel.Parallelization;
import org.dxter.internal.c.parallel.Profitability;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.source.CCompiler;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * Adds OpenMP to the loops of a C program whose iterations are proved independent.
 *
 * <pre>{@code
 * for (Parallelized each : Parallelizer.create().parallelize(files)) {
 *   each.source().write(folder.resolve(each.file().getFileName()));
 * }
 * }</pre>
 *
 * <p>A {@code Parallelizer} is immutable, and threads may share it. Bad input throws {@link
 * DxterException}, and a missing C compiler {@link MissingToolException}.
 */
public final class Parallelizer {
  private static final long LEAST_WORK = 50_000;

  private final List<String> flags;
  private final long leastWork;
  private final boolean exact;
  private final Optional<Lifter> lifter;

  /**
   * What became of one file.
   *
   * @param loops those that are not lifted, in the order of the text
   * @param lifted the nests that calls replace
   */
  public record Parallelized(
      Path file, CSource source, List<LoopVerdict> loops, List<LoopNest> lifted) {}

  private Parallelizer(List<String> flags, long leastWork, boolean exact, Optional<Lifter> lifter) {
    this.exact = exact;
    this.flags = List.copyOf(flags);
    this.leastWork = leastWork;
    this.lifter = lifter;
  }

  public static Parallelizer create() {
    return new Parallelizer(List.of(), LEAST_WORK, false, Optional.empty());
  }

  /** Sets the compiler's flags, such as {@code -D} and {@code -I}. */
  public Parallelizer flags(List<String> compilerFlags) {
    return new Parallelizer(compilerFlags, leastWork, exact, lifter);
  }

  /** Sets the operations that a loop must have. At 0, every loop is taken that can be. */
  public Parallelizer minWork(long operations) {
    return new Parallelizer(
        flags, DxterException.guard(() -> Profitability.requireWork(operations)), exact, lifter);
  }

  /** Keeps every bit of the results, and so leaves the loops that sum real numbers. */
  public Parallelizer exact() {
    return new Parallelizer(flags, leastWork, true, lifter);
  }

  /** First lifts what is linear algebra. The lifter's target must be {@code cblas}. */
  public Parallelizer lifting(Lifter first) {
    if (!first.target().equals("cblas")) {
      throw new DxterException(new Diagnostic("only lifting to cblas goes with parallelizing"));
    }
    return new Parallelizer(flags, leastWork, exact, Optional.of(first));
  }

  /** Reads the files of a program, or some of them. Nothing is written. */
  public List<Parallelized> parallelize(List<Path> files) {
    return Analyses.run(
        () -> {
          // The analysis must see the program as it will be compiled.
          CCompiler compiler =
              new CCompiler(ImmutableList.<String>builder().addAll(flags).add("-fopenmp").build());
          CProgram program = CProgram.of(files, compiler);
          Map<Path, Draft> drafts = new HashMap<>();
          Map<Path, List<LoopNest>> lifted = new HashMap<>();
          for (Unit unit : program.units()) {
            Optional<Lifting.Outcome> first =
                lifter.map(each -> (exact ? each.exact() : each).lift(unit, compiler));
            drafts.put(
                unit.file(),
                first
                    .map(each -> new Draft(unit, each.edits(), each.replaced()))
                    .orElseGet(() -> new Draft(unit)));
            lifted.put(
                unit.file(),
                first.stream()
                    .flatMap(each -> each.nests().stream())
                    .map(LoopNest::of)
                    .filter(LoopNest::lifted)
                    .toList());
          }
          try (Analysis analysis = new Analysis(program)) {
            Parallelization.run(analysis, leastWork, exact, drafts);
          }
          Draft.requireConfiguration(program, drafts.values(), Optional.of("_OPENMP"));
          return files.stream()
              .map(
                  file ->
                      finish(
                          file,
                          requireNonNull(drafts.get(file)),
                          requireNonNull(lifted.get(file)),
                          compiler))
              .toList();
        });
  }

  private static Parallelized finish(
      Path file, Draft draft, List<LoopNest> lifted, CCompiler compiler) {
    List<String> runtime = Parallelization.declarations(draft);
    return new Parallelized(
        file,
        new CSource(draft.finish("parallelize", runtime, runtime, compiler)),
        LoopVerdict.of(file, draft.reports()),
        lifted);
  }
}
