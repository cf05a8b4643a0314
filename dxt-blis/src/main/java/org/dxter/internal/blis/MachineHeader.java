package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.Map;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;

/** Prints the header that gives the runtime the machine of a knowledge base. */
final class MachineHeader {
  static final String NAME = "dxt_machine.h";

  /** The bytes in a vector of each instruction set. */
  private static final ImmutableMap<String, Integer> SETS =
      ImmutableMap.of("AVX2", 32, "AVX512", 64);

  /** The runtime keeps a few such blocks on a thread's stack. */
  private static final int LARGEST_LEAF = 64;

  private final Typing typing;

  private MachineHeader(KnowledgeBase knowledge) {
    this.typing = knowledge.typing().repriced(Map.of("complex", 1.0));
  }

  static String of(KnowledgeBase knowledge) {
    return Bundle.fill(
        requireNonNull(Bundle.files("blis/runtime", NAME).get(NAME)),
        new MachineHeader(knowledge).constants().toString());
  }

  private Listing constants() {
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
    out.line("// A tile is HIGH vectors by WIDE real numbers. MC is for entries of so many bytes.");
    SETS.forEach(
        (set, vector) -> {
          out.line(
              "enum { DXT_%s_HIGH = %s, DXT_%1$s_WIDE = %s };"
                  .formatted(set, value("mr", vector, vector), value("nr", vector, 1)));
          out.line(
              "#define DXT_%s_MC(bytes) ((bytes) == 4 ? %s : (bytes) == 8 ? %s : %s)"
                  .formatted(
                      set,
                      value("mc", vector, 4),
                      value("mc", vector, 8),
                      value("mc", vector, 16)));
        });
    out.gap();
    out.line("// The largest size of a small call.");
    SETS.forEach(
        (set, vector) ->
            out.line("enum { DXT_%s_SMALL = %s };".formatted(set, value("small_order", vector))));
    return out;
  }

  private int value(String name, int... arguments) {
    Expr use =
        arguments.length == 0
            ? new Expr.Name(name)
            : new Expr.Apply(name, Arrays.stream(arguments).<Expr>mapToObj(Expr.Num::new).toList());
    return (int) typing.evaluator().formula(use, Map.of()).at();
  }
}
