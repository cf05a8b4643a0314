package org.dxter.internal.blis;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.dxter.internal.blis.Microkernels.Unit;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.kernel.KernelFile;
import org.dxter.internal.codegen.kernel.KernelFunctions;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Prints the microkernels that primitives call by name, through dxt_leaf. Their seeds are named
 * leaf-NAME.
 *
 * @param patterns for the names of those to print
 */
record Leaves(ImmutableSortedSet<String> patterns) {
  private static final String PREFIX = "leaf-";
  private static final Pattern CALL = Pattern.compile("dxt_leaf\\(\\w+, \"([\\w-]+)\"");
  private static final Map<List<Object>, Supplier<String>> TEXTS = new ConcurrentHashMap<>();

  /** Those that some printed code calls. */
  static Leaves of(Collection<String> code) {
    return new Leaves(
        ImmutableSortedSet.copyOf(
            code.stream()
                .flatMap(text -> CALL.matcher(text).results())
                .map(call -> call.group(1))
                .toList()));
  }

  /** All that there are, if there are any here. */
  Leaves completed() {
    return patterns.isEmpty() ? this : new Leaves(ImmutableSortedSet.of("*"));
  }

  /** One for each instruction set and element type, and one that chooses. No leaves need none. */
  Map<String, String> files(List<String> sets) {
    Map<String, String> files = new LinkedHashMap<>();
    if (patterns.isEmpty()) {
      return files;
    }
    List<Unit> units =
        sets.stream()
            .flatMap(
                set ->
                    "zcds".chars().mapToObj(type -> new Unit(set, (char) type, Optional.empty())))
            .toList();
    Iterator<String> texts = Parallel.map(units, this::recalled, Search.Progress.SILENT).iterator();
    units.forEach(unit -> files.put(name(unit) + ".c", texts.next()));
    files.putAll(Bundle.files("blis/runtime", "dxt_leaves.c"));
    return files;
  }

  private static String name(Unit unit) {
    return "dxt_leaves_" + unit.set() + "_" + unit.type();
  }

  private String recalled(Unit unit) {
    return TEXTS
        .computeIfAbsent(List.of(this, unit), key -> Suppliers.memoize(() -> text(unit)))
        .get();
  }

  private String text(Unit unit) {
    KnowledgeBase knowledge = unit.knowledge();
    Map<String, String> seeds = seeds(knowledge, unit.settings().isComplex());
    Generator generator =
        new Generator(
            Microkernels.TARGET, unit.settings(), seeds.values().stream().distinct().toList());
    KernelFile file = new KernelFile(knowledge, unit.type(), "dxt");
    List<KernelFunctions> kernels = new ArrayList<>();
    Listing callers = new Listing(0);
    for (Program seed : generator.seeds()) {
      KernelFunctions kernel = Microkernels.trace(generator, seed, file);
      kernels.add(kernel);
      callers.open(
          "DXT_TARGET static void "
              + caller(seed.name())
              + "(const dxt_matrix *x, const dxt_scalar *y)");
      callers.line("(void)y;");
      callers.line(call(seed, kernel));
      callers.close();
      callers.gap();
    }
    Listing out = file.with(kernels);
    out.paragraph(callers);
    out.gap();
    out.open("static const dxt_leaf_kernel leaves[] =");
    seeds.forEach((leaf, seed) -> out.line("{\"%s\", %s},".formatted(leaf, caller(seed))));
    out.close(";");
    out.gap();
    out.verbatim(Spellings.of(knowledge.typing()).with("table", name(unit)).text("leaves_foot"));
    return out.toString();
  }

  /** For each leaf, in order, the seed of its kernel. Real data has nothing to conjugate. */
  private Map<String, String> seeds(KnowledgeBase knowledge, boolean complex) {
    Map<String, String> seeds = new TreeMap<>();
    for (String pattern : patterns) {
      for (Declaration.Seed seed : knowledge.seeds(PREFIX + pattern)) {
        String real = seed.name().replaceFirst("-h$", "-t").replace("-hermitian-", "-symmetric-");
        seeds.put(seed.name().substring(PREFIX.length()), complex ? seed.name() : real);
      }
    }
    return seeds;
  }

  private static String caller(String seed) {
    return "run_" + seed.replace('-', '_');
  }

  /**
   * A leaf's kernel on the arrays {@code x} of its matrices and {@code y} of its scalars. A further
   * scalar says whether a diagonal is all ones.
   */
  private static String call(Program seed, KernelFunctions kernel) {
    Map<Size, String> sizes = new HashMap<>();
    List<String> arrays = new ArrayList<>();
    int scalars = 0;
    for (Node.Parameter operand : seed.operands().values()) {
      if (Matrices.isScalar(operand.type())) {
        arrays.add("(DXT_ENTRY)y[" + scalars++ + "]");
        continue;
      }
      String view = "x[" + (operand.index() - scalars) + "].";
      sizes.putIfAbsent(operand.type().sizes().get(0), view + "rows");
      sizes.putIfAbsent(operand.type().sizes().get(1), view + "columns");
      arrays.add("(DXT_ENTRY *)" + view + "data, " + view + "column_step");
    }
    List<String> arguments = new ArrayList<>();
    if (Operands.takeDiagonal(seed.operands().values())) {
      arguments.add("y[" + scalars + "] != 0");
    }
    seed.sizes().stream()
        .map(Size.Symbol::new)
        .filter(size -> size.constant().isEmpty())
        .forEach(size -> arguments.add(sizes.get(size)));
    arguments.addAll(arrays);
    return kernel.function() + "(" + Listing.wrap(arguments, ",", 6) + ");";
  }
}
