package org.dxter.internal.c.offload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.parallel.Independence;
import org.dxter.internal.c.parallel.Sharing;
import org.dxter.internal.c.parallel.Site;
import org.dxter.internal.c.program.Program;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/**
 * A nest of parallel loops, of which each iteration can be a thread of a device.
 *
 * @param levels the loops, of which each is all of the body of the one before
 * @param tests C that must hold before it
 * @param arrays what it touches of the arrays that are moved
 * @param scalars the variables that it is given by value
 * @param text all of its definition but the head of that, up to the parameters
 */
record Kernel(
    List<Site> levels,
    List<String> tests,
    Map<Variable, Footprint> arrays,
    List<Variable> scalars,
    String text,
    Needs needs) {
  private static final int MAX_LEVELS = 3;

  /** The runtime has room for so many. */
  private static final int MAX_ARGUMENTS = 64;

  /**
   * Outlines a loop.
   *
   * @param sites examines a loop within
   * @throws Declined if it cannot be a kernel
   */
  static Kernel of(Site site, Function<Stmt.Loop, Site> sites, Program program, Dialect dialect) {
    Independence terms = Independence.of(site);
    Set<Variable> own = new HashSet<>(site.loop().declared());
    own.add(index(site));
    terms
        .sharing()
        .forEach((footprint, sharing) -> own(site, footprint, sharing).ifPresent(own::add));
    Map<Variable, Footprint> arrays = new LinkedHashMap<>();
    for (Footprint each : site.footprints()) {
      if (each.location().whole().isEmpty()
          && each.location().variable().filter(own::contains).isEmpty()) {
        arrays.put(
            site.array(each)
                .orElseThrow(
                    () -> new Declined(site.name(each) + " is not an array that the loop names")),
            each);
      }
    }
    List<Site> levels = levels(site, sites, own);
    Needs needs = new Needs();
    KernelPrinter printer =
        new KernelPrinter(dialect, program, site.function().routine(), arrays::containsKey, needs);
    Listing body = body(levels, printer);
    // What only the outermost header reads, the host reads.
    arrays.keySet().retainAll(printer.used());
    List<Variable> scalars =
        printer.used().stream()
            .filter(each -> !own.contains(each) && !arrays.containsKey(each))
            .toList();
    List<String> parameters = new ArrayList<>(List.of("long dxt_start"));
    IntStream.range(1, levels.size()).forEach(i -> parameters.add("long dxt_extent_" + i));
    scalars.forEach(each -> parameters.add(printer.type(each.type()) + " " + printer.name(each)));
    arrays
        .keySet()
        .forEach(
            each ->
                parameters.addAll(
                    List.of(
                        printer.pointer(each, printer.name(each) + "data"),
                        "long " + printer.name(each) + "shift")));
    parameters.addAll(List.of("long dxt_from", "long dxt_threads", dialect.alarm()));
    if (parameters.size() > MAX_ARGUMENTS) {
      throw new Declined("its kernel would have more arguments than the limit of " + MAX_ARGUMENTS);
    }
    Listing code = new Listing(0);
    code.open(parameters.stream().collect(joining(",\n    ", "(\n    ", ")")));
    code.line("long dxt_thread = " + dialect.thread + ";");
    code.line("if (dxt_thread >= dxt_threads) return;");
    arrays
        .keySet()
        .forEach(
            each ->
                code.line(
                    "%s = %2$sdata + %2$sshift;"
                        .formatted(printer.declaration(each), printer.name(each))));
    List.copyOf(Sets.intersection(printer.used(), Sets.difference(own, site.loop().declared())))
        .forEach(each -> code.line(printer.declaration(each) + ";"));
    code.append(body);
    code.close();
    return new Kernel(levels, terms.tests(), arrays, scalars, code.toString(), needs);
  }

  private static Variable index(Site site) {
    Variable index =
        site.index()
            .orElseThrow(() -> new Declined("its header does not simply count one variable"));
    if (site.isLiveAfter(index)) {
      throw new Declined(index.name() + " may be used afterwards");
    }
    return index;
  }

  /** The variable, if each thread has its own. */
  private static Optional<Variable> own(Site site, Footprint footprint, Sharing sharing) {
    if (sharing instanceof Sharing.Private e && !e.first() && !e.last()) {
      return Optional.of(e.variable());
    } else if (sharing instanceof Sharing.Shared && footprint.location().whole().isEmpty()) {
      return Optional.empty();
    }
    throw new Declined(
        site.name(footprint)
            + (footprint.update().isPresent()
                ? " is accumulated across iterations"
                : " is carried along or may be used afterwards")
            + ", which kernels do not do");
  }

  private static List<Site> levels(
      Site outermost, Function<Stmt.Loop, Site> sites, Set<Variable> own) {
    List<Site> levels = new ArrayList<>(List.of(outermost));
    while (levels.size() < MAX_LEVELS
        && levels.get(levels.size() - 1).loop().body().sole() instanceof Stmt.Loop inner) {
      try {
        Site site = sites.apply(inner);
        index(site);
        List<Site> more = ImmutableList.<Site>builder().addAll(levels).add(site).build();
        if (!Independence.isPlain(site, own) || Launch.extent(more, levels.size()).isEmpty()) {
          break;
        }
        levels.add(site);
      } catch (Declined staysInTheKernel) {
        break;
      }
    }
    return levels;
  }

  /** The threads span a box, and those outside the nest stop at its own tests. */
  private static Listing body(List<Site> levels, KernelPrinter printer) {
    Listing code = new Listing(1);
    for (int i = levels.size() - 1; i > 0; i--) {
      code.line("const long dxt_counter_%d = dxt_thread %% dxt_extent_%d;".formatted(i, i));
      code.line("dxt_thread /= dxt_extent_%d;".formatted(i));
    }
    code.line("const long dxt_counter_0 = dxt_from + dxt_thread;");
    for (int i = 0; i < levels.size(); i++) {
      Site site = levels.get(i);
      Variable index = index(site);
      long step = requireNonNull(site.iteration().steps().get(index)).constant();
      code.open("");
      if (i > 0) {
        printer.contents(site.loop().start(), code);
      } else {
        code.line(
            (site.loop().start().declared().isEmpty()
                    ? printer.name(index)
                    : printer.declaration(index))
                + " = dxt_start;");
      }
      code.line(
          "%s += %sdxt_counter_%d;"
              .formatted(printer.name(index), step == 1 ? "" : step + " * ", i));
      if (i > 0) {
        code.line("if (!(" + printer.of(site.loop().test()) + ")) return;");
      }
    }
    code.open("do");
    printer.contents(levels.get(levels.size() - 1).loop().body(), code);
    code.close(" while (0);");
    levels.forEach(each -> code.close());
    return code;
  }

  Site site() {
    return levels.get(0);
  }
}
