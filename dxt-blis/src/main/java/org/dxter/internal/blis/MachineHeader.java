package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;

/** Prints the header that gives the runtime the machine of a knowledge base. */
final class MachineHeader {
  static final String NAME = "dxt_machine.h";

  /** The bytes in a vector of the instruction sets, of which portable C has none. */
  private static final ImmutableList<Integer> VECTORS = ImmutableList.of(64, 32, 16, 0);

  /** The runtime keeps a few such blocks on a thread's stack. */
  private static final int LARGEST_LEAF = 64;

  private final Typing typing;

  private MachineHeader(KnowledgeBase knowledge) {
    this.typing = knowledge.typing().repriced(Map.of("complex", 1.0));
  }

  static String of(KnowledgeBase knowledge, List<String> sets) {
    return Bundle.fill(
        requireNonNull(Bundle.files("blis/runtime", NAME).get(NAME)),
        new MachineHeader(knowledge).constants(sets).toString());
  }

  private Listing constants(List<String> sets) {
    if (value("IB") > LARGEST_LEAF) {
      throw new Diagnostic("the block size IB must be at most " + LARGEST_LEAF);
    }
    Listing out = new Listing(0);
    out.line(
        "enum { DXT_BLOCK_KC = %s, DXT_BLOCK_NC = %s, DXT_BLOCK_IB = %s };"
            .formatted(value("KC"), value("NC"), value("IB")));
    out.gap();
    out.line("// The real flops in a complex one.");
    out.line("enum { DXT_COMPLEX_FLOPS = %s };".formatted(value("flops", 1)));
    out.gap();
    out.line("// The rows of a block of A, for vectors and entries of so many bytes.");
    out.line("#define DXT_MC(vector, bytes) \\");
    out.verbatim(
        byVector(
            vector ->
                "((bytes) == 4 ? %s : (bytes) == 8 ? %s : %s)"
                    .formatted(
                        value("mc", vector, 4), value("mc", vector, 8), value("mc", vector, 16))));
    out.gap();
    out.line("// The largest size of a small call.");
    out.line("#define DXT_SMALL_ORDER(vector) \\");
    out.verbatim(byVector(vector -> "" + value("small_order", vector)));
    out.gap();
    out.line("// The instruction sets that have kernels here.");
    out.line(
        sets.stream()
            .map(set -> " each(" + set + ")")
            .collect(joining("", "#define DXT_INSTRUCTION_SETS(each)", "")));
    return out;
  }

  private static String byVector(IntFunction<String> value) {
    return VECTORS.stream()
        .map(bytes -> (bytes == 0 ? "" : "(vector) == " + bytes + " ? ") + value.apply(bytes))
        .collect(joining(" \\\n   : ", "  (", ")"));
  }

  private int value(String name, int... arguments) {
    Expr use =
        arguments.length == 0
            ? new Expr.Name(name)
            : new Expr.Apply(name, Arrays.stream(arguments).<Expr>mapToObj(Expr.Num::new).toList());
    return (int) typing.evaluator().formula(use, Map.of()).at();
  }
}
