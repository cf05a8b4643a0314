package org.dxter.internal.c.parallel;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.c.flow.Accumulation;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/**
 * The code by which threads hand back copies that OpenMP's clauses would get wrong. Those write all
 * of a variable, and combine in any order and with no regard for NaN.
 */
final class CopyOut {
  /** The variables of which each thread gets a copy with no value. */
  final List<String> names = new ArrayList<>();

  /** Declarations before the threads start, and in each thread. */
  final List<String> shared = new ArrayList<>();

  final List<String> own = new ArrayList<>();

  /** Statements before a thread's iterations. */
  final List<String> starts = new ArrayList<>();

  /** What follows some statements of the loop. */
  final Map<Span, String> notes = new HashMap<>();

  private final List<String> sizes = new ArrayList<>();
  private final List<String> writes = new ArrayList<>();
  private final List<String> merges = new ArrayList<>();

  private static String first(Variable variable) {
    String element = variable.name();
    for (CType type = variable.type(); type instanceof CType.Array; type = type.element()) {
      element += "[0]";
    }
    return element;
  }

  /** The copy of the last iteration is written back where it differs from what it started as. */
  void keep(Variable variable) {
    String name = variable.name();
    names.add(name);
    shared.add(
        "const dxt_kept dxt_of_%s = dxt_keep(&%1$s, %s, sizeof %1$s);"
            .formatted(name, String.join(" + ", Iterables.concat(List.of("dxt_room"), sizes))));
    sizes.add("sizeof " + name);
    starts.add("__builtin_memcpy(&%s, dxt_of_%1$s.dxt_before, sizeof %1$s);".formatted(name));
    writes.add(
        "dxt_write_back(dxt_of_%s, &%1$s, sizeof %1$s, sizeof %s);"
            .formatted(name, first(variable)));
  }

  /** The copies are folded into the original in the order of the threads. */
  void merge(Variable variable, Accumulation accumulation, List<Stmt> statements) {
    names.add(variable.name());
    merge(
        variable.name(),
        variable.name(),
        first(variable),
        variable.type().innermost(),
        accumulation,
        statements);
  }

  /** The same for what a pointer leads to, of which the fields that are given are copied in. */
  void merge(
      String place, CType type, Sharing.Indirect how, List<String> fields, List<Stmt> statements) {
    String pointer = how.pointer().name();
    String declaration =
        "__typeof__(*%s) dxt_at_%1$s, *const %1$s = &dxt_at_%1$s;".formatted(pointer);
    if (!own.contains(declaration)) {
      own.add(declaration);
      if (!fields.isEmpty()) {
        shared.add("const __typeof__(%s) dxt_from_%1$s = %1$s;".formatted(pointer));
        fields.forEach(
            each ->
                starts.add(
                    "__builtin_memcpy((void *)&%s->%s, &dxt_from_%1$s->%2$s, sizeof %1$s->%2$s);"
                        .formatted(pointer, each)));
      }
    }
    merge(merges.size() + "_" + pointer, place, place, type, how.accumulation(), statements);
  }

  private void merge(
      String name,
      String place,
      String first,
      CType type,
      Accumulation accumulation,
      List<Stmt> statements) {
    String operands = String.join(", ", place, first, accumulation.start(type));
    // If it were const, gcc would put the copy's address in its place.
    shared.add("void *dxt_of_%s = &%s;".formatted(name, place));
    starts.add("DXT_FILL(%s)".formatted(operands));
    if (accumulation.kind() == Accumulation.Kind.UNLESS) {
      // After a NaN, what came before no longer counts.
      own.add("int dxt_saw_%s = 0;".formatted(name));
      statements.forEach(
          each ->
              notes.put(
                  each.span(),
                  "dxt_saw_%s |= __builtin_isnan(%s) ? 2 : 1;".formatted(name, place)));
      merges.add(
          "if (dxt_saw_%s > 1 || (dxt_saw_%1$s && !(%s %s %s))) %2$s = %4$s;"
              .formatted(
                  name, "*(%s *)dxt_of_%s".formatted(type, name), accumulation.operator(), place));
    } else {
      merges.add(
          "DXT_MERGE(dxt_of_%s, %s, %s)"
              .formatted(name, operands, accumulation.step(type, "*dxt_out", "*dxt_in")));
    }
  }

  /** The bytes that {@code dxt_room} must have, if it is needed. */
  Optional<String> room() {
    return Optional.of(String.join(" + ", sizes)).filter(each -> !each.isEmpty());
  }

  /** Statements after a thread's iterations. */
  List<String> ends() {
    List<String> lines = new ArrayList<>();
    writes.forEach(each -> lines.add("if (dxt_last == &dxt_own) " + each));
    if (!merges.isEmpty()) {
      lines.add("{ int dxt_turn;");
      lines.add("#pragma omp for ordered schedule(static, 1) nowait");
      lines.add("for (dxt_turn = 0; dxt_turn < DXT_TEAM; dxt_turn++) {");
      lines.add("  #pragma omp ordered");
      lines.add("  {");
      merges.forEach(each -> lines.add("    " + each));
      lines.add("} } }");
    }
    return lines;
  }
}
