package org.dxter.internal.blis;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.kernel.KernelFile;
import org.dxter.internal.codegen.kernel.KernelFunctions;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Source;

/**
 * The kernels that a library's routines run on small operands, with no team, lock or workspace.
 * They are the winners of the target c, by the built-in rules alone.
 */
final class SmallKernels {
  // Each costs a second of a library's build, so only the commonest calls have them.
  private static final String REAL = "gemm-nn gemm-nt gemm-tn gemm-tt syrk-* trsm-*n trsm-*t ";
  private static final String COMPLEX =
      "gemm-nn gemm-nt gemm-nc gemm-tn gemm-cn syrk-* herk-* trsm-*n trsm-*c ";
  private static final String FACTORIZATIONS = "chol-* triinv-* lu lu-any swap-rows";

  /** The rules of the microkernels serve these, which the target c has no tiles for. */
  private static final String VECTORS = "gemv-n gemv-t gemv-c ger-t ger-c";

  /** Their file has no table. One under the target's name counts as built in. */
  private static final Source PLAIN_PREAMBLE =
      new Source(
          Microkernels.TARGET.name() + "/plain.dxt",
          "spelling preamble code \"$complex_header\" \"#include <math.h>\" \"$isa_preamble\"");

  static final String ONLY_ON_X86 = "#if defined(__x86_64__)";

  /** The file of one element type, and the seeds that have an entry in it. */
  private record OfType(Group group, String text, Set<String> seeds) {}

  /** The seeds that share a file. */
  private record Group(Element element, boolean vectors) {
    List<String> seeds() {
      String matrices = (element.isComplex() ? COMPLEX : REAL) + FACTORIZATIONS;
      return Splitter.on(' ').splitToList(vectors ? VECTORS : matrices);
    }

    String file() {
      return "src/dxt_small_" + (vectors ? "vectors_" : "") + element.letter() + ".c";
    }
  }

  private final List<OfType> types;

  SmallKernels(List<Routine> routines) {
    List<Generated> all = Lists.transform(routines, Routine::first);
    types =
        Parallel.map(
            Stream.of(false, true)
                .flatMap(
                    vectors ->
                        Lists.reverse(List.of(Element.values())).stream()
                            .map(type -> new Group(type, vectors)))
                .filter(
                    group ->
                        all.stream().anyMatch(each -> Glob.any(group.seeds(), each.seed().name())))
                .toList(),
            group -> generate(all, group),
            Search.Progress.SILENT);
  }

  private static OfType generate(List<Generated> routines, Group group) {
    Element type = group.element();
    Search.Limits limits =
        Search.Limits.DEFAULT.until(routines.get(0).settings().limits().cancelled());
    Settings settings = Settings.DEFAULT.instructionSet("avx2").type(type.letter()).limits(limits);
    Settings own = settings.parameter("internal", 1).knowledge(ownSeeds());
    Generator generator =
        new Generator(
            group.vectors() ? Microkernels.TARGET : FolderTarget.named("c"),
            group.vectors() ? own.knowledge(PLAIN_PREAMBLE) : own,
            group.seeds());
    KernelFile file = new KernelFile(generator.knowledge(), type.letter(), "dxt");
    List<KernelFunctions> kernels = new ArrayList<>();
    Listing entries = new Listing(0);
    Set<String> served = new HashSet<>();
    for (Program seed : generator.seeds()) {
      // A seed of the user's may have a built-in name.
      for (Generated routine :
          Iterables.filter(routines, each -> each.seed().seed().equals(seed.seed()))) {
        KernelFunctions kernel = Microkernels.trace(generator, seed, file);
        List<KernelFunctions> tiny = tiny(seed, settings);
        kernels.add(kernel);
        kernels.addAll(tiny);
        entries.paragraph(entry(new BlisPrinter(routine, ""), seed, type, kernel, tiny));
        served.add(seed.name());
      }
    }
    Listing out = new Listing(0);
    out.line(
        "// The kernels for small calls in type "
            + type.letter()
            + ", generated by dxter for AVX2.");
    out.line("#include \"dxt_blis.h\"");
    out.gap();
    out.line(ONLY_ON_X86);
    out.paragraph(file.with(kernels));
    out.paragraph(entries);
    out.line("#endif");
    return new OfType(group, out.toString(), served);
  }

  /** The file of the seeds that only this target has. */
  private static Source ownSeeds() {
    return Bundle.folder("knowledge-bases/blis").stream()
        .filter(file -> file.name().endsWith("/seeds.dxt"))
        .findFirst()
        .orElseThrow();
  }

  /** Those of the seeds tiny-NAME-1, tiny-NAME-2 and so on, in which a vector would only wait. */
  private static List<KernelFunctions> tiny(Program seed, Settings settings) {
    if (!seed.name().equals("lu") || settings.isComplex()) {
      return List.of();
    }
    Generator generator =
        new Generator(
            Microkernels.TARGET, settings.parameter("vector_bytes", 0), List.of("tiny-lu-*"));
    KernelFile file = new KernelFile(generator.knowledge(), settings.type(), "dxt");
    return generator.seeds().stream()
        .map(each -> Microkernels.trace(generator, each, file))
        .toList();
  }

  private static String name(Program seed, Element type) {
    return "dxt_small_" + seed.name().replace('-', '_') + "_" + type.letter();
  }

  /** The function that hands a routine's operands to its kernels. */
  private static Listing entry(
      BlisPrinter routine,
      Program seed,
      Element type,
      KernelFunctions kernel,
      List<KernelFunctions> tiny) {
    List<String> sizes =
        seed.sizes().stream()
            .filter(size -> Operand.Spec.constant(size).isEmpty())
            .map(size -> through(routine.size(size)))
            .toList();
    Listing out = new Listing(0);
    out.open(routine.parameters().byAddress(name(seed, type)));
    if (!tiny.isEmpty()) {
      out.open("switch (" + sizes.get(0) + ")");
      for (int at = 0; at < tiny.size(); at++) {
        out.line(
            "case "
                + (at + 1)
                + ": "
                + call(
                    tiny.get(at),
                    routine.parameters().kernelArguments(tiny.get(at), type, "->", List.of())));
      }
      out.close();
    }
    out.line(call(kernel, routine.parameters().kernelArguments(kernel, type, "->", sizes)));
    out.close();
    return out;
  }

  private static String call(KernelFunctions kernel, List<String> arguments) {
    return "return %s(%s);"
        .formatted(
            kernel.function(), Listing.wrap(arguments, ",", kernel.function().length() + 10));
  }

  /** An expression on matrices, as it reads where they are pointers. */
  private static String through(String expression) {
    return expression.replace(".", "->");
  }

  /** By their names in a project. */
  Map<String, String> files() {
    Map<String, String> files = new LinkedHashMap<>();
    types.forEach(each -> files.put(each.group().file(), each.text()));
    return files;
  }

  private List<Element> of(Program seed) {
    return types.stream()
        .filter(each -> each.seeds().contains(seed.name()))
        .map(each -> each.group().element())
        .toList();
  }

  Listing prototypes(Program seed, BlisPrinter routine) {
    Listing out = new Listing(0);
    of(seed).forEach(type -> out.line(routine.parameters().byAddress(name(seed, type)) + ";"));
    return out;
  }

  /** Starts a routine's function on pointers with the way to its kernels, if it has any. */
  void shortcut(Program seed, BlisPrinter routine, Listing out) {
    if (of(seed).isEmpty()) {
      return;
    }
    out.verbatim(ONLY_ON_X86);
    out.open("if (" + through(Listing.wrap(conditions(seed, routine), " &&", 6)) + ")");
    for (Element type : of(seed)) {
      out.line(
          "if (%s == %s) return %s(%s);"
              .formatted(
                  through(routine.type()),
                  type.constant(),
                  name(seed, type),
                  routine.parameters().arguments()));
    }
    out.close();
    out.verbatim("#endif");
  }

  /** Operands that do not fit together go on to a winner, which refuses them. */
  private static List<String> conditions(Program seed, BlisPrinter routine) {
    List<String> all = new ArrayList<>();
    seed.operands()
        .forEach(
            (name, operand) -> {
              List<Size> sizes = operand.type().sizes();
              if (!sizes.isEmpty()) {
                all.add(
                    "dxt_is_small(%s, %s)"
                        .formatted(
                            name, operand.type().is("pivots") ? "DXT_PIVOTS" : routine.type()));
              } else if (name.equals("alpha") && !VECTORS.contains(seed.name())) {
                all.add("dxt_needs_no_guard(" + routine.type() + ", alpha)");
              }
              for (int axis = 0; axis < sizes.size(); axis++) {
                String own = name + (axis == 0 ? ".rows" : ".columns");
                if (!own.equals(routine.size(sizes.get(axis)))) {
                  all.add(own + " == " + routine.size(sizes.get(axis)));
                }
              }
            });
    return all;
  }
}
