package org.dxter.internal.blis;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.kernel.KernelFile;
import org.dxter.internal.codegen.kernel.KernelFunctions;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * The code of the target c for a seed whose sizes are all small numbers, which runs in place of its
 * threaded code. It is for AVX2 and the one element type that the search was for.
 *
 * @param single takes any leading dimensions
 * @param batch takes dense arrays, and gives each lane a problem where that wins
 */
record FixedKernels(
    Element type,
    KernelFile file,
    KernelFunctions single,
    Optional<KernelFunctions> batch,
    String test) {
  private static final int LARGEST = 32;

  /** None if a size is open or large, or if the built-in rules of that target cannot finish it. */
  static Optional<FixedKernels> of(Generated generated, String function) {
    if (!generated.seed().sizes().stream()
        .allMatch(size -> Operand.Spec.constant(size).orElse(LARGEST + 1) <= LARGEST)) {
      return Optional.empty();
    }
    Settings settings = Settings.DEFAULT.instructionSet("avx2").type(generated.settings().type());
    try {
      Generator dense = new Generator(FolderTarget.named("c"), settings, List.of());
      Program winner =
          dense
              .generate(generated.seed(), generated.sizes(), Search.Progress.SILENT)
              .checked()
              .best();
      KnowledgeBase strided = Machines.with(dense.knowledge(), Map.of("internal", 1));
      KernelFile file = new KernelFile(strided, settings.type(), function);
      return Optional.of(
              new FixedKernels(
                  Element.of(settings.type()),
                  file,
                  new KernelFunctions(winner, function + "_kernel", file, false),
                  Optional.of(dense.knowledge())
                      .filter(any -> generated.parameter("batch") != 0)
                      .map(
                          knowledge ->
                              new KernelFunctions(
                                  winner,
                                  function + "_dense",
                                  new KernelFile(knowledge, settings.type(), function),
                                  true)),
                  Spellings.of(strided.typing()).forType(settings.type()).text("isa_test")))
          .filter(kernels -> !kernels.single.takesWorkspace());
    } catch (Diagnostic beyondItsRules) {
      return Optional.empty();
    }
  }

  Listing definitions() {
    Listing out = new Listing(0);
    out.line(SmallKernels.ONLY_ON_X86);
    out.paragraph(file.with(Stream.concat(Stream.of(single), batch.stream()).toList()));
    out.line("#endif");
    return out;
  }

  /** Calls the kernel for one problem, if the operands are what it was made for. */
  void shortcut(BlisPrinter routine, Program seed, Listing out) {
    guarded(
        routine,
        seed,
        false,
        "return %s(%s);".formatted(single.function(), arguments(routine, single)),
        out);
  }

  /** The same for {@code dxt_count} problems, whose results go to {@code dxt_info}. */
  void batchShortcut(BlisPrinter routine, Program seed, Listing out) {
    batch.ifPresent(
        kernel ->
            guarded(
                routine,
                seed,
                true,
                "%s_batch(dxt_count, %s, dxt_info);\nreturn;"
                    .formatted(kernel.function(), arguments(routine, kernel)),
                out));
  }

  private String arguments(BlisPrinter routine, KernelFunctions kernel) {
    return String.join(", ", routine.parameters().kernelArguments(kernel, type, ".", List.of()));
  }

  private void guarded(
      BlisPrinter routine, Program seed, boolean dense, String statement, Listing out) {
    List<String> conditions = new ArrayList<>(List.of(test));
    Maps.filterValues(seed.operands(), operand -> !Matrices.isScalar(operand.type()))
        .forEach(
            (name, operand) -> {
              List<Size> sizes = operand.type().sizes();
              conditions.add(
                  "dxt_fits(%s, %s, %s, %s, %s)"
                      .formatted(
                          routine.variable(operand),
                          operand.type().is("pivots") ? "DXT_PIVOTS" : type.constant(),
                          number(sizes.get(0)),
                          sizes.size() > 1 ? number(sizes.get(1)) : 1,
                          dense));
            });
    out.verbatim(SmallKernels.ONLY_ON_X86);
    out.open("if (" + Listing.wrap(conditions, " &&", 6) + ")");
    statement.lines().forEach(out::line);
    out.close();
    out.verbatim("#endif");
  }

  private static long number(Size size) {
    return Operand.Spec.constant(size.toString()).orElseThrow();
  }
}
