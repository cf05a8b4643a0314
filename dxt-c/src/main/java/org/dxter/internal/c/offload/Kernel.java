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
import org.dxter.internal.c.parallel.CandidateLoop;
import org.dxter.internal.c.parallel.Independence;
import org.dxter.internal.c.parallel.Sharing;
import org.dxter.internal.c.program.CProgram;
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
    List<CandidateLoop> levels,
    List<String> tests,
    Map<Variable, Footprint> arrays,
    List<Variable> scalars,
    String text,
    KernelRequirements needs) {
  private static final int MAX_LEVELS = 3;

  /** The runtime has room for so many. */
  private static final int MAX_ARGUMENTS = 64;

  /**
   * Outlines a loop.
   *
   * @param sites examines a loop within
   * @throws Declined if it cannot be a kernel
   */
  static Kernel of(
      CandidateLoop candidate,
      Function<Stmt.Loop, CandidateLoop> sites,
      CProgram program,
      Dialect dialect) {
    Independence terms = Independence.of(candidate);
    Set<Variable> own = new HashSet<>(candidate.loop().declared());
    own.add(index(candidate));
    terms
        .sharing()
        .forEach((footprint, sharing) -> own(candidate, footprint, sharing).ifPresent(own::add));
    Map<Variable, Footprint> arrays = new LinkedHashMap<>();
    for (Footprint each : candidate.footprints()) {
      if (each.location().whole().isEmpty()
          && each.location().variable().filter(own::contains).isEmpty()) {
        arrays.put(
            candidate
                .array(each)
                .orElseThrow(
                    () ->
                        new Declined(
                            candidate.name(each) + " is not an array that the loop names")),
            each);
      }
    }
    List<CandidateLoop> levels = levels(candidate, sites, own);
    KernelRequirements needs = new KernelRequirements();
    KernelPrinter printer =
        new KernelPrinter(
            dialect, program, candidate.function().routine(), arrays::containsKey, needs);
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
    List.copyOf(
            Sets.intersection(printer.used(), Sets.difference(own, candidate.loop().declared())))
        .forEach(each -> code.line(printer.declaration(each) + ";"));
    code.append(body);
    code.close();
    return new Kernel(levels, terms.tests(), arrays, scalars, code.toString(), needs);
  }

  private static Variable index(CandidateLoop candidate) {
    Variable index =
        candidate
            .index()
            .orElseThrow(() -> new Declined("its header does not simply count one variable"));
    if (candidate.isLiveAfter(index)) {
      throw new Declined(index.name() + " may be used afterwards");
    }
    return index;
  }

  /** The variable, if each thread has its own. */
  private static Optional<Variable> own(
      CandidateLoop candidate, Footprint footprint, Sharing sharing) {
    if (sharing instanceof Sharing.Private e && !e.first() && !e.last()) {
      return Optional.of(e.variable());
    } else if (sharing instanceof Sharing.Shared && footprint.location().whole().isEmpty()) {
      return Optional.empty();
    }
    throw new Declined(
        candidate.name(footprint)
            + (footprint.update().isPresent()
                ? " is accumulated across iterations"
                : " is carried along or may be used afterwards")
            + ", which kernels do not do");
  }

  private static List<CandidateLoop> levels(
      CandidateLoop outermost, Function<Stmt.Loop, CandidateLoop> sites, Set<Variable> own) {
    List<CandidateLoop> levels = new ArrayList<>(List.of(outermost));
    while (levels.size() < MAX_LEVELS
        && levels.get(levels.size() - 1).loop().body().sole() instanceof Stmt.Loop inner) {
      try {
        CandidateLoop candidate = sites.apply(inner);
        index(candidate);
        List<CandidateLoop> more =
            ImmutableList.<CandidateLoop>builder().addAll(levels).add(candidate).build();
        if (!Independence.isPlain(candidate, own)
            || KernelLaunch.extent(more, levels.size()).isEmpty()) {
          break;
        }
        levels.add(candidate);
      } catch (Declined staysInTheKernel) {
        break;
      }
    }
    return levels;
  }

  /** The threads span a box, and those outside the nest stop at its own tests. */
  private static Listing body(List<CandidateLoop> levels, KernelPrinter printer) {
    Listing code = new Listing(1);
    for (int i = levels.size() - 1; i > 0; i--) {
      code.line("const long dxt_counter_%d = dxt_thread %% dxt_extent_%d;".formatted(i, i));
      code.line("dxt_thread /= dxt_extent_%d;".formatted(i));
    }
    code.line("const long dxt_counter_0 = dxt_from + dxt_thread;");
    for (int i = 0; i < levels.size(); i++) {
      CandidateLoop candidate = levels.get(i);
      Variable index = index(candidate);
      long step = requireNonNull(candidate.iteration().steps().get(index)).constant();
      code.open("");
      if (i > 0) {
        printer.contents(candidate.loop().start(), code);
      } else {
        code.line(
            (candidate.loop().start().declared().isEmpty()
                    ? printer.name(index)
                    : printer.declaration(index))
                + " = dxt_start;");
      }
      code.line(
          "%s += %sdxt_counter_%d;"
              .formatted(printer.name(index), step == 1 ? "" : step + " * ", i));
      if (i > 0) {
        code.line("if (!(" + printer.of(candidate.loop().test()) + ")) return;");
      }
    }
    code.open("do");
    printer.contents(levels.get(levels.size() - 1).loop().body(), code);
    code.close(" while (0);");
    levels.forEach(each -> code.close());
    return code;
  }

  CandidateLoop candidate() {
    return levels.get(0);
  }
}
