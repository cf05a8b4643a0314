package org.dxter.internal.codegen.kernel;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * What the kernels of one file are printed for.
 *
 * @param type that of the entries: s, d, c or z
 * @param lanes the real numbers in a register, or 1 if there are no vectors
 * @param layout what the lanes of a register hold
 * @param exact the block sizes whose sweeps have a body for each size of their last block
 * @param internal whether the functions serve a runtime, which has checked their operands
 */
record Machine(
    char type,
    Spellings spellings,
    InstructionSet instructions,
    int lanes,
    Layout layout,
    int registers,
    int unrolled,
    int stackBytes,
    List<String> exact,
    boolean internal) {
  enum Layout {
    /** Neighbouring entries. Each part of complex ones has a register of its own. */
    ENTRIES,
    /** Both parts of neighbouring complex entries. */
    PAIRS,
    /** One entry of several problems, whose matrices are interleaved in memory too. */
    PROBLEMS
  }

  static Machine of(KnowledgeBase knowledge, char type) {
    Spellings spellings = Spellings.of(knowledge.typing()).forType(type);
    ToIntFunction<String> number = name -> (int) knowledge.parameter(name);
    int lanes = number.applyAsInt("lanes");
    if (Integer.bitCount(lanes) != 1 || lanes > 64) {
      throw new Diagnostic(
          "a register must have 1, 2, 4 and so on up to 64 lanes, and not " + lanes);
    }
    return new Machine(
        type,
        spellings,
        new InstructionSet(spellings),
        lanes,
        number.applyAsInt("paired") != 0 ? Layout.PAIRS : Layout.ENTRIES,
        number.applyAsInt("registers"),
        number.applyAsInt("unrolled"),
        number.applyAsInt("stack_bytes"),
        knowledge
            .vocabulary()
            .definition("exact_blocks")
            .map(list -> list.body().names())
            .orElse(List.of()),
        number.applyAsInt("internal") != 0);
  }

  /** The rows in each panel of an operand of this name, if it is packed. */
  OptionalInt panel(String operand) {
    Typing typing = spellings.typing();
    return typing.vocabulary().definition("panel_of_" + operand).stream()
        .mapToInt(rows -> (int) typing.evaluator().formula(rows.body(), Map.of()).at())
        .findAny();
  }

  Machine with(Layout other) {
    return new Machine(
        type,
        spellings,
        instructions,
        lanes,
        other,
        registers,
        unrolled,
        stackBytes,
        exact,
        internal);
  }

  boolean paired() {
    return layout == Layout.PAIRS;
  }

  boolean isBatch() {
    return layout == Layout.PROBLEMS;
  }

  /** The entries of one matrix that a value holds. */
  int width() {
    return isBatch() ? 1 : paired() ? lanes / 2 : lanes;
  }

  boolean isSingle() {
    return type == 's' || type == 'c';
  }

  /** The real numbers in an entry. */
  int parts() {
    return type == 'c' || type == 'z' ? 2 : 1;
  }

  String real() {
    return spellings.text("real");
  }

  String entry() {
    return spellings.text("scalar_type");
  }

  String typeOf(Op.Kind kind) {
    return kind == Op.Kind.REGISTER ? spellings.text("vector") : real();
  }

  Op number(double value) {
    double own = isSingle() ? (float) value : value;
    String digits =
        Double.isInfinite(own)
            ? ("" + own).replace("Infinity", "INFINITY")
            : isSingle() ? (float) value + "f" : "" + value;
    String code = value < 0 ? "(" + digits + ")" : digits;
    return Op.number(value, code);
  }
}
