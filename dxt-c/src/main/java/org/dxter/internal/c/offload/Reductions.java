package org.dxter.internal.c.offload;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.flow.Accumulation;
import org.dxter.internal.c.parallel.CodePrinter;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/**
 * What a kernel accumulates. Each thread runs many iterations on copies of its own, and leaves
 * those in a record, its part. The host folds the parts into the originals, in the order of the
 * threads.
 */
final class Reductions {
  /** Every thread hands back all of its copy. */
  static final int MAX_BYTES = 2048;

  /** Makes a parameter of the kernel, whose value is the host's code. */
  interface Values {
    Variable of(String name, String code, CType type);
  }

  /**
   * One of them.
   *
   * @param place the host's name for the original
   * @param local whether that is a scalar which no pointer can reach, and so has no copy on the
   *     device
   * @param offset where its copy lies in a part
   * @param saw if a NaN makes it forget all before: 0 for no value yet, 1 for some, and more for
   *     NaN
   */
  private record Reduction(
      Variable copy,
      String place,
      Accumulation accumulation,
      boolean local,
      Variable start,
      long offset,
      Optional<Variable> saw) {
    CType type() {
      return copy.type().innermost();
    }

    long bytes() {
      return copy.type().size().orElseThrow();
    }

    long sawOffset() {
      return offset + aligned(bytes());
    }

    /** What comes before a statement on its element {@code dxt_k}. */
    String each() {
      return copy.type() instanceof CType.Array
          ? "for (long dxt_k = 0; dxt_k < %d; dxt_k++) "
              .formatted(bytes() / type().size().orElseThrow())
          : "";
    }

    String subscript() {
      return copy.type() instanceof CType.Array ? "[dxt_k]" : "";
    }

    /** In the part that {@code dxt_part} points to. */
    String slot(String type) {
      return "((%s *)(dxt_part + %d))%s"
          .formatted(type, offset, copy.type() instanceof CType.Array ? "[dxt_k]" : "[0]");
    }
  }

  private final Values values;
  private final List<Reduction> all = new ArrayList<>();
  private long partBytes;

  Reductions(Values values) {
    this.values = values;
  }

  static boolean fits(Variable variable) {
    return !(variable.type() instanceof CType.Array)
        || variable.type().size().orElse(Long.MAX_VALUE) <= MAX_BYTES;
  }

  private static long aligned(long bytes) {
    return (bytes + Long.BYTES - 1) / Long.BYTES * Long.BYTES;
  }

  void add(Variable copy, String place, Accumulation accumulation, boolean local) {
    CType type = copy.type().innermost();
    KernelPrinter.requirePlain(place, type);
    Optional<Variable> saw =
        Optional.of(
                Variable.made("dxt_saw_" + all.size(), CType.Integral.INT, Variable.Kind.SCRATCH))
            .filter(each -> accumulation.kind() == Accumulation.Kind.UNLESS);
    Variable start = values.of("start", accumulation.start(type), type);
    Reduction reduction = new Reduction(copy, place, accumulation, local, start, partBytes, saw);
    all.add(reduction);
    partBytes = reduction.sawOffset() + (saw.isPresent() ? Long.BYTES : 0);
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  long partBytes() {
    return partBytes;
  }

  /** As the report names them. */
  List<String> descriptions() {
    return all.stream()
        .map(each -> "reduction(%s : %s)".formatted(each.accumulation(), each.place()))
        .toList();
  }

  /** The variable that must be told of each assignment to a copy, if there is one. */
  Optional<Variable> watcher(CExpr target) {
    return all.stream()
        .filter(each -> new CExpr.Use(each.copy()).equals(target))
        .flatMap(each -> each.saw().stream())
        .findFirst();
  }

  /**
   * The kernel's statements around those for one iteration, which is numbered {@code dxt_thread}.
   * Neighbouring threads take neighbouring iterations, whose loads a GPU can join, unless it
   * matters which of two equal values an extremum meets first.
   */
  Listing around(Listing iteration, KernelPrinter printer, Dialect dialect) {
    Listing code = new Listing(1);
    for (Reduction each : all) {
      code.line(
          "%s%s%s = %s;"
              .formatted(
                  each.each(),
                  printer.name(each.copy()),
                  each.subscript(),
                  printer.name(each.start())));
      each.saw().ifPresent(saw -> code.line("int " + KernelPrinter.spelling(saw) + " = 0;"));
    }
    if (all.stream()
        .anyMatch(
            each ->
                each.accumulation().isExtremum() && each.accumulation().isOrdered(each.type()))) {
      code.line("const long dxt_share = (dxt_threads - 1) / dxt_team + 1;");
      code.open(
          "for (long dxt_turn = dxt_own * dxt_share;"
              + " dxt_turn < (dxt_own + 1) * dxt_share && dxt_turn < dxt_threads; dxt_turn++)");
    } else {
      code.open("for (long dxt_turn = dxt_own; dxt_turn < dxt_threads; dxt_turn += dxt_team)");
    }
    code.line("long dxt_thread = dxt_turn;");
    code.append(iteration);
    code.close();
    code.line(
        "%schar *const dxt_part = dxt_parts + dxt_own * %d;".formatted(dialect.global, partBytes));
    for (Reduction each : all) {
      code.line(
          "%s%s = %s%s;"
              .formatted(
                  each.each(),
                  each.slot(dialect.global + printer.type(each.type())),
                  printer.name(each.copy()),
                  each.subscript()));
      each.saw()
          .ifPresent(
              saw ->
                  code.line(
                      "*(%sint *)(dxt_part + %d) = %s;"
                          .formatted(
                              dialect.global, each.sawOffset(), KernelPrinter.spelling(saw))));
    }
    return code;
  }

  /** The host's statements after a kernel. They touch no original that the loop would not. */
  void fold(Listing code) {
    code.open("for (const char *dxt_part; (dxt_part = dxt_next_part(&dxt_loop));)");
    for (Reduction each : all) {
      String type = new CodePrinter().type(each.type());
      String in = each.slot("const " + type);
      String out =
          each.copy().type() instanceof CType.Array
              ? "((%s *)%s)[dxt_k]".formatted(type, each.place())
              : each.place();
      String saw = "*(const int *)(dxt_part + %d)".formatted(each.sawOffset());
      code.open(
          each.saw().isPresent()
              ? "if (" + saw + ")"
              : "%sif (__builtin_memcmp(&%s, &(%s){(%3$s)(%s)}, sizeof(%3$s)))"
                  .formatted(each.each(), in, type, each.accumulation().start(each.type())));
      if (!each.local()) {
        code.line("dxt_reclaim(&%s);".formatted(out));
      }
      code.line(
          each.saw().isPresent()
              ? "if (%s > 1 || !(%s %s %s)) %2$s = %4$s;"
                  .formatted(saw, out, each.accumulation().operator(), in)
              : each.accumulation().step(each.type(), out, in) + ";");
      code.close();
    }
    code.close();
  }
}
