package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value or a statement of a kernel. It is printed only if something that is printed needs it, so
 * tracing can make values that may not be used.
 */
final class Op {
  /** What an op yields. These are the kinds that instructions take. */
  enum Kind {
    SCALAR,
    REGISTER,
    COUNT,
    ADDRESS,
    NOTHING
  }

  /** Writes an op that is no instruction, given its operands as code. */
  interface Text {
    String of(List<String> operands);
  }

  final String function;
  final Kind kind;
  final List<Op> operands;

  /** Where it stands. A word, such as a number or an address, is written where it is used. */
  final @Nullable Region region;

  final @Nullable Text text;

  /** What must be printed if this is, beside its operands: the stores to what it loads. */
  final List<Op> needs = new ArrayList<>();

  /** For a number. */
  OptionalDouble constant = OptionalDouble.empty();

  /** For a loop or a branch, whose text is its head. */
  @Nullable Region body;

  Op(String function, Kind kind, List<Op> operands, @Nullable Region region, @Nullable Text text) {
    this.function = function;
    this.kind = kind;
    this.operands = operands;
    this.region = region;
    this.text = text;
  }

  /** A word whose code is only asked for once the kernel is traced. */
  static Op word(Kind kind, Supplier<Object> code) {
    return new Op("", kind, List.of(), null, none -> "" + code.get());
  }

  static Op number(double value, String code) {
    Op number = word(Kind.SCALAR, () -> code);
    number.constant = OptionalDouble.of(value);
    return number;
  }

  static Op count(Object code) {
    return word(Kind.COUNT, () -> code);
  }

  boolean isVector() {
    return kind == Kind.REGISTER;
  }

  boolean is(String name) {
    return function.equals(name);
  }

  Op operand(int index) {
    return operands.get(index);
  }

  int depth() {
    return region == null ? 0 : region.depth;
  }

  /** Equal for two ops that are the same value. */
  Object identity() {
    return region == null ? requireNonNull(text).of(List.of()) : this;
  }
}
